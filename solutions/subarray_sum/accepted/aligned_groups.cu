// Each thread adds up 32 elements from eight vector loads, so a block needs one reduction for 8,192
// elements. The few elements outside the aligned groups get ordinary loads.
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

__device__ int group_sum(int4 group) { return group.x + group.y + group.z + group.w; }

__global__ void sum(const int* input, int* output, int S, int count) {
    int head = min((4 - S % 4) % 4, count);  // elements before the first aligned address
    int group_count = (count - head) / 4, tail = (count - head) % 4;
    const int4* groups = reinterpret_cast<const int4*>(input + S + head);
    int first = blockIdx.x * SPAN + threadIdx.x;
    int mine = 0;
    // A full span needs no bounds checks, so its loads can be in progress at once.
    if ((blockIdx.x + 1) * SPAN <= group_count) {
#pragma unroll
        for (int step = 0; step < STEPS; ++step) mine += group_sum(groups[first + step * BLOCK]);
    } else {
        for (int i = first; i < group_count; i += BLOCK) mine += group_sum(groups[i]);
    }
    if (first < head) mine += input[S + first];
    if (first < tail) mine += input[S + count - tail + first];
    mine = block_sum(mine);
    if (threadIdx.x == 0) atomicAdd(output, mine);
}

extern "C" void solve(const int* input, int* output, int N, int S, int E) {
    int count = E - S + 1;
    sum<<<(count + 4 * SPAN - 1) / (4 * SPAN), BLOCK>>>(input, output, S, count);
}
