// Wrong for N > 1024 * 8192 = 8,388,608: the second pass reads one partial sum for each of its
// 1024 threads, and ignores the rest.
#include <cuda_runtime.h>

constexpr int BLOCK = 1024, TILE = 8 * BLOCK;

__device__ float block_sum(float x) {
    __shared__ float of_warp[BLOCK / 32];
    for (int offset = 16; offset > 0; offset /= 2) x += __shfl_xor_sync(0xffffffff, x, offset);
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = x;
    __syncthreads();
    x = of_warp[0];
    for (int w = 1; w < BLOCK / 32; ++w) x += of_warp[w];
    __syncthreads();
    return x;
}

__global__ void sum_tiles(const float* predictions, const float* targets, float* partials, int N) {
    float sum = 0.0f;
    int end = min(N, (blockIdx.x + 1) * TILE);
    for (int i = blockIdx.x * TILE + threadIdx.x; i < end; i += BLOCK)
        sum += (predictions[i] - targets[i]) * (predictions[i] - targets[i]);
    sum = block_sum(sum);
    if (threadIdx.x == 0) partials[blockIdx.x] = sum;
}

__global__ void finish(const float* partials, int tiles, float* mse, int N) {
    float sum = block_sum(threadIdx.x < tiles ? partials[threadIdx.x] : 0.0f);
    if (threadIdx.x == 0) *mse = sum / N;
}

extern "C" void solve(const float* predictions, const float* targets, float* mse, int N) {
    int tiles = (N + TILE - 1) / TILE;
    float* partials;
    cudaMalloc(&partials, tiles * sizeof(float));
    sum_tiles<<<tiles, BLOCK>>>(predictions, targets, partials, N);
    finish<<<1, BLOCK>>>(partials, tiles, mse, N);
    cudaFree(partials);
}
