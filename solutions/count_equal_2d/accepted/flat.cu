// The rows lie end to end, so the matrix is one run of N * M elements. Each thread counts 32 of
// them in a register, and a block needs one reduction for 8,192 elements.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int STEPS = 32;  // elements for each thread
constexpr int SPAN = STEPS * BLOCK;

// Lane 0 gets the total.
__device__ int warp_sum(int value) {
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

// Thread 0 gets the total.
__device__ int block_sum(int value) {
    __shared__ int warp_sums[BLOCK / 32];
    value = warp_sum(value);
    if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = value;
    __syncthreads();
    if (threadIdx.x >= 32) return 0;
    return warp_sum(threadIdx.x < BLOCK / 32 ? warp_sums[threadIdx.x] : 0);
}

__global__ void count(const int* input, int* output, int total, int K) {
    int first = blockIdx.x * SPAN + threadIdx.x;
    int mine = 0;
    // A full span needs no bounds checks, so many of its loads can be in progress at once.
    if ((blockIdx.x + 1) * SPAN <= total) {
#pragma unroll
        for (int step = 0; step < STEPS; ++step) mine += input[first + step * BLOCK] == K;
    } else {
        for (int i = first; i < total; i += BLOCK) mine += input[i] == K;
    }
    mine = block_sum(mine);
    if (threadIdx.x == 0) atomicAdd(output, mine);
}

extern "C" void solve(const int* input, int* output, int N, int M, int K) {
    int total = N * M;
    count<<<(total + SPAN - 1) / SPAN, BLOCK>>>(input, output, total, K);
}
