// Mistake: only whole groups of four are counted. Up to three elements at the end are left out.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int STEPS = 8;  // groups of four for each thread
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

__device__ int matches(int4 group, int P) {
    return (group.x == P) + (group.y == P) + (group.z == P) + (group.w == P);
}

__global__ void count(const int* input, int* output, int total, int P) {
    const int4* groups = reinterpret_cast<const int4*>(input);
    int group_count = total / 4, first = blockIdx.x * SPAN + threadIdx.x;
    int mine = 0;
    // A full span needs no bounds checks, so its loads can be in progress at once.
    if ((blockIdx.x + 1) * SPAN <= group_count) {
#pragma unroll
        for (int step = 0; step < STEPS; ++step) mine += matches(groups[first + step * BLOCK], P);
    } else {
        for (int i = first; i < group_count; i += BLOCK) mine += matches(groups[i], P);
    }
    mine = block_sum(mine);
    if (threadIdx.x == 0) atomicAdd(output, mine);
}

extern "C" void solve(const int* input, int* output, int N, int M, int K, int P) {
    int total = N * M * K;
    count<<<(total + 4 * SPAN - 1) / (4 * SPAN), BLOCK>>>(input, output, total, P);
}
