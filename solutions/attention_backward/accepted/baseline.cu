// A block for each query finds its rows of P, dS and dQ. Then a block for each key sums down its
// columns of P and dS.
#include <cuda_runtime.h>
#include <float.h>
#include <math.h>

constexpr int ROW_THREADS = 128;

// Combines one value from each thread, and gives every thread the result.
template <typename Op>
__device__ float across_block(float mine, Op combine) {
    __shared__ float partial[ROW_THREADS];
    int t = threadIdx.x;
    partial[t] = mine;
    __syncthreads();
    for (int half = ROW_THREADS / 2; half > 0; half /= 2) {
        if (t < half) partial[t] = combine(partial[t], partial[t + half]);
        __syncthreads();
    }
    float result = partial[0];
    __syncthreads();
    return result;
}

__device__ float block_sum(float mine) {
    return across_block(mine, [](float a, float b) { return a + b; });
}

// The block turns `count` scores into weights. Thread t takes scores t, t + ROW_THREADS, and so on.
__device__ void softmax(float* row, int count) {
    float top = -FLT_MAX, total = 0.0f;
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) top = fmaxf(top, row[j]);
    top = across_block(top, [](float a, float b) { return fmaxf(a, b); });
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) total += expf(row[j] - top);
    total = block_sum(total);
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) row[j] = expf(row[j] - top) / total;
    __syncthreads();
}

__device__ float dot(const float* a, const float* b, int count) {
    float sum = 0.0f;
    for (int c = 0; c < count; ++c) sum += a[c] * b[c];
    return sum;
}

__global__ void by_query(const float* Q, const float* K, const float* V, const float* dO, float* P,
                         float* dS, float* dQ, int N, int d) {
    int i = blockIdx.x, c = threadIdx.x;
    P += i * N;
    dS += i * N;
    for (int j = threadIdx.x; j < N; j += ROW_THREADS)
        P[j] = dot(Q + i * d, K + j * d, d) / sqrtf(d);
    softmax(P, N);
    float mean = 0.0f;
    for (int j = threadIdx.x; j < N; j += ROW_THREADS) {
        dS[j] = dot(dO + i * d, V + j * d, d);  // dP, for now
        mean += P[j] * dS[j];
    }
    mean = block_sum(mean);
    for (int j = threadIdx.x; j < N; j += ROW_THREADS) dS[j] = P[j] * (dS[j] - mean) / sqrtf(d);
    __syncthreads();
    if (c >= d) return;
    float sum = 0.0f;
    for (int j = 0; j < N; ++j) sum += dS[j] * K[j * d + c];
    dQ[i * d + c] = sum;
}

__global__ void by_key(const float* Q, const float* dO, const float* P, const float* dS, float* dK,
                       float* dV, int M, int N, int d) {
    int j = blockIdx.x, c = threadIdx.x;
    float key = 0.0f, value = 0.0f;
    for (int i = 0; i < M; ++i) {
        key += dS[i * N + j] * Q[i * d + c];
        value += P[i * N + j] * dO[i * d + c];
    }
    dK[j * d + c] = key;
    dV[j * d + c] = value;
}

extern "C" void solve(const float* Q, const float* K, const float* V, const float* dO, float* dQ,
                      float* dK, float* dV, int M, int N, int d) {
    float* P;
    cudaMalloc(&P, 2 * M * N * sizeof(float));
    float* dS = P + M * N;
    by_query<<<M, ROW_THREADS>>>(Q, K, V, dO, P, dS, dQ, N, d);
    by_key<<<N, d>>>(Q, dO, P, dS, dK, dV, M, N, d);
    cudaFree(P);
}
