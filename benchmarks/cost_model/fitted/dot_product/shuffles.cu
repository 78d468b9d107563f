// Two levels of shuffles, and one atomic a block.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int MAX_BLOCKS = 1000000;

__device__ float warp_sum(float mine) {
    for (int d = 16; d > 0; d /= 2) mine += __shfl_xor_sync(~0u, mine, d);
    return mine;
}

__global__ void dot(const float* A, const float* B, float* result, int N) {
    __shared__ float sums[32];
    float mine = 0.0f;
    int t = threadIdx.x;
    for (int i = blockIdx.x * BLOCK + t; i < N; i += gridDim.x * BLOCK) mine += A[i] * B[i];
    mine = warp_sum(mine);
    if (t % 32 == 0) sums[t / 32] = mine;
    __syncthreads();
    if (t >= 32) return;
    mine = warp_sum(t < BLOCK / 32 ? sums[t] : 0.0f);
    if (t == 0) atomicAdd(result, mine);
}

extern "C" void solve(const float* A, const float* B, float* result, int N) {
    dot<<<min((N + BLOCK - 1) / BLOCK, MAX_BLOCKS), BLOCK>>>(A, B, result, N);
}
