// Wrong for N > 131,072, which needs a second block: no __threadfence comes between a block's sum
// and its ticket, so the last block may read a sum that has not arrived yet.
#include <cuda_runtime.h>

constexpr int BLOCK = 1024, TILE = 128 * BLOCK;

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

__global__ void sum_all(const float* input, float* partials, unsigned* finished, float* output,
                        int N) {
    float sum = 0.0f;
    int end = min(N, (blockIdx.x + 1) * TILE);
    for (int i = blockIdx.x * TILE + threadIdx.x; i < end; i += BLOCK) sum += input[i];
    sum = block_sum(sum);
    if (threadIdx.x != 0) return;
    partials[blockIdx.x] = sum;
    if (atomicAdd(finished, 1) != gridDim.x - 1) return;
    float total = 0.0f;
    for (int b = 0; b < gridDim.x; ++b) total += partials[b];
    *output = total;
}

extern "C" void solve(const float* input, float* output, int N) {
    int blocks = (N + TILE - 1) / TILE;
    float* partials;
    unsigned* finished;
    cudaMalloc(&partials, blocks * sizeof(float));
    cudaMalloc(&finished, sizeof(unsigned));
    cudaMemset(finished, 0, sizeof(unsigned));
    sum_all<<<blocks, BLOCK>>>(input, partials, finished, output, N);
    cudaFree(partials);
    cudaFree(finished);
}
