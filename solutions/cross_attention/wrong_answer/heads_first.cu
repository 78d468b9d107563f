// Mistake: the arrays are read as H x M x D and H x N x D. Here the position comes first.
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

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int N, int H,
                       int D) {
    extern __shared__ float weights[];
    int pitch = D, head = blockIdx.y * N * D, query = (blockIdx.y * gridDim.x + blockIdx.x) * D;
    for (int j = threadIdx.x; j < N; j += ROW_THREADS)
        weights[j] = dot(Q + query, K + j * pitch + head, D) / sqrtf(D);
    softmax(weights, N);
    for (int c = threadIdx.x; c < D; c += ROW_THREADS) {
        float sum = 0.0f;
        for (int j = 0; j < N; ++j) sum += weights[j] * V[j * pitch + head + c];
        output[query + c] = sum;
    }
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int N,
                      int H, int D) {
    attend<<<dim3(M, H), ROW_THREADS, N * sizeof(float)>>>(Q, K, V, output, N, H, D);
}
