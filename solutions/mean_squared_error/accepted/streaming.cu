// Each thread adds up 32 squared differences alone, so there are 32 times fewer block reductions.
// Those mostly use shuffles, which need no barrier.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int STEPS = 32;  // elements for each thread
constexpr int SPAN = STEPS * BLOCK;

__device__ float square(float x) { return x * x; }

// Lane 0 gets the total.
__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__global__ void mean_squared_error(const float* predictions, const float* targets, float* mse,
                                   int N) {
    int first = blockIdx.x * SPAN + threadIdx.x;
    float mine = 0.0f;
    // A full span needs no bounds checks, so many of its loads can be in progress at once.
    if ((blockIdx.x + 1) * SPAN <= N) {
#pragma unroll
        for (int step = 0; step < STEPS; ++step) {
            int i = first + step * BLOCK;
            mine += square(predictions[i] - targets[i]);
        }
    } else {
        for (int i = first; i < N; i += BLOCK) mine += square(predictions[i] - targets[i]);
    }

    __shared__ float warp_sums[BLOCK / 32];
    mine = warp_sum(mine);
    if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = mine;
    __syncthreads();
    if (threadIdx.x < 32) {
        mine = warp_sum(threadIdx.x < BLOCK / 32 ? warp_sums[threadIdx.x] : 0.0f);
        if (threadIdx.x == 0) atomicAdd(mse, mine / N);
    }
}

extern "C" void solve(const float* predictions, const float* targets, float* mse, int N) {
    mean_squared_error<<<(N + SPAN - 1) / SPAN, BLOCK>>>(predictions, targets, mse, N);
}
