// Wrong for an odd count above 2^24, as when all of N = 2^24 + 1 elements match: the total is a
// float, which cannot hold that number.
#include <cuda_runtime.h>

constexpr int BLOCK = 256, TILE = 16 * BLOCK;
__device__ float total;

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

__global__ void reset() { total = 0.0f; }

__global__ void count(const int* input, int N, int K) {
    float matches = 0.0f;
    int end = min(N, (blockIdx.x + 1) * TILE);
    for (int i = blockIdx.x * TILE + threadIdx.x; i < end; i += BLOCK) matches += input[i] == K;
    matches = block_sum(matches);
    if (threadIdx.x == 0) atomicAdd(&total, matches);
}

__global__ void store(int* output) { *output = static_cast<int>(total); }

extern "C" void solve(const int* input, int* output, int N, int K) {
    reset<<<1, 1>>>();
    count<<<(N + TILE - 1) / TILE, BLOCK>>>(input, N, K);
    store<<<1, 1>>>(output);
}
