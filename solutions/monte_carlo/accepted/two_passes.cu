// Each thread adds up 32 samples in a register, so a block needs one reduction for 8,192 samples. A
// second launch adds up the blocks' sums, always in the same order.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int STEPS = 32;  // values for each thread
constexpr int SPAN = STEPS * BLOCK;

// Lane 0 gets the total.
__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

// Thread 0 gets the total.
__device__ float block_sum(float value) {
    __shared__ float warp_sums[BLOCK / 32];
    value = warp_sum(value);
    if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = value;
    __syncthreads();
    if (threadIdx.x >= 32) return 0.0f;
    return warp_sum(threadIdx.x < BLOCK / 32 ? warp_sums[threadIdx.x] : 0.0f);
}

__global__ void sum_spans(const float* values, float* sums, float weight, int count) {
    int first = blockIdx.x * SPAN + threadIdx.x;
    float mine = 0.0f;
    // A full span needs no bounds checks, so many of its loads can be in progress at once.
    if ((blockIdx.x + 1) * SPAN <= count) {
#pragma unroll
        for (int step = 0; step < STEPS; ++step) mine += values[first + step * BLOCK];
    } else {
        for (int i = first; i < count; i += BLOCK) mine += values[i];
    }
    mine = block_sum(mine);
    if (threadIdx.x == 0) sums[blockIdx.x] = mine * weight;
}

extern "C" void solve(const float* y_samples, float* result, float a, float b, int n_samples) {
    int blocks = (n_samples + SPAN - 1) / SPAN;  // at most SPAN, so one block can add their sums
    float* sums;
    cudaMalloc(&sums, blocks * sizeof(float));
    sum_spans<<<blocks, BLOCK>>>(y_samples, sums, 1.0f, n_samples);
    sum_spans<<<1, BLOCK>>>(sums, result, (b - a) / n_samples, blocks);
    cudaFree(sums);
}
