// Each thread adds up 32 products in a register, so there are 32 times fewer barriers and atomics.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int STEPS = 32;  // elements for each thread
constexpr int SPAN = STEPS * BLOCK;

// Lane 0 gets the total.
__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__global__ void dot(const float* A, const float* B, float* result, int N) {
    int first = blockIdx.x * SPAN + threadIdx.x;
    float mine = 0.0f;
    // A full span needs no bounds checks, so many of its loads can be in progress at once.
    if ((blockIdx.x + 1) * SPAN <= N) {
#pragma unroll
        for (int step = 0; step < STEPS; ++step) {
            int i = first + step * BLOCK;
            mine += A[i] * B[i];
        }
    } else {
        for (int i = first; i < N; i += BLOCK) mine += A[i] * B[i];
    }

    __shared__ float warp_sums[BLOCK / 32];
    mine = warp_sum(mine);
    if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = mine;
    __syncthreads();
    if (threadIdx.x < 32) {
        mine = warp_sum(threadIdx.x < BLOCK / 32 ? warp_sums[threadIdx.x] : 0.0f);
        if (threadIdx.x == 0) atomicAdd(result, mine);
    }
}

extern "C" void solve(const float* A, const float* B, float* result, int N) {
    dot<<<(N + SPAN - 1) / SPAN, BLOCK>>>(A, B, result, N);
}
