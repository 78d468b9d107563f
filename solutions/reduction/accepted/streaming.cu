// Each thread sums many elements in a register before the threads combine their sums. So there are
// few block reductions and few atomics, and the kernel runs at the speed of memory.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int QUADS = 8;  // float4 loads for each thread
constexpr int SPAN = 4 * QUADS * BLOCK;

// Shuffles pass values between a warp's registers, with no shared memory and no barrier.
__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__global__ void sum(const float* __restrict__ input, float* output, int N) {
    int t = threadIdx.x;
    int first = blockIdx.x * SPAN;
    float mine = 0.0f;
    if (first + SPAN <= N) {
        // With no bounds check between them, all the loads start before the first addition.
        const float4* quads = reinterpret_cast<const float4*>(input + first);
#pragma unroll
        for (int q = 0; q < QUADS; ++q) {
            float4 v = quads[q * BLOCK + t];
            mine += (v.x + v.y) + (v.z + v.w);
        }
    } else {
        for (int i = first + t; i < N; i += BLOCK) mine += input[i];  // the last block's share
    }

    __shared__ float warp_sums[BLOCK / 32];
    mine = warp_sum(mine);
    if (t % 32 == 0) warp_sums[t / 32] = mine;
    __syncthreads();
    if (t < 32) {
        mine = warp_sum(t < BLOCK / 32 ? warp_sums[t] : 0.0f);
        if (t == 0) atomicAdd(output, mine);
    }
}

extern "C" void solve(const float* input, float* output, int N) {
    sum<<<(N + SPAN - 1) / SPAN, BLOCK>>>(input, output, N);
}
