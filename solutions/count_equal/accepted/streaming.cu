// Each thread counts its 32 elements in a register. So a block needs only one reduction and one
// atomic for 8,192 elements, and most of the time goes to reading memory.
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

__global__ void count(const int* input, int* output, int N, int K) {
    int first = blockIdx.x * SPAN + threadIdx.x;
    int mine = 0;
    // A full span needs no bounds checks, so many of its loads can be in progress at once.
    if ((blockIdx.x + 1) * SPAN <= N) {
#pragma unroll
        for (int step = 0; step < STEPS; ++step) {
            int i = first + step * BLOCK;
            mine += input[i] == K;
        }
    } else {
        for (int i = first; i < N; i += BLOCK) mine += input[i] == K;
    }

    __shared__ int warp_sums[BLOCK / 32];
    mine = warp_sum(mine);
    if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = mine;
    __syncthreads();
    if (threadIdx.x < 32) {
        mine = warp_sum(threadIdx.x < BLOCK / 32 ? warp_sums[threadIdx.x] : 0);
        if (threadIdx.x == 0) atomicAdd(output, mine);
    }
}

extern "C" void solve(const int* input, int* output, int N, int K) {
    count<<<(N + SPAN - 1) / SPAN, BLOCK>>>(input, output, N, K);
}
