// A block for each head. Its scores are too many for shared memory, so they go to scratch memory.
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

__global__ void attend(const float* Q, const float* K, const float* V, float* scores, float* output,
                       int N, int d) {
    int head = blockIdx.x, c = threadIdx.x;
    float* weights = scores + head * N;
    for (int j = threadIdx.x; j < N; j += ROW_THREADS)
        weights[j] = dot(Q + head * d, K + (head * N + j) * d, d) / sqrtf(d);
    softmax(weights, N);
    if (c >= d) return;
    float sum = 0.0f;
    for (int j = 0; j < N; ++j) sum += weights[j] * V[(head * N + j) * d + c];
    output[head * d + c] = sum;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int H, int N,
                      int d) {
    float* scores;
    cudaMalloc(&scores, H * N * sizeof(float));
    attend<<<H, ROW_THREADS>>>(Q, K, V, scores, output, N, d);
    cudaFree(scores);
}
