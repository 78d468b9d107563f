// A warp reads 32 consecutive logits of its row at a time, so the loads coalesce. There are also 32
// times as many threads to run while others wait for memory. A block's rows share one atomic.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int WARPS = BLOCK / 32;

// Lane 0 gets the total.
__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__global__ void cross_entropy(const float* logits, const int* labels, float* loss, int N, int C) {
    __shared__ float losses[WARPS];
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    int n = blockIdx.x * WARPS + warp;
    float mine = 0.0f;
    if (n < N) {  // the same for a whole warp, so every lane reaches the shuffles
        const float* row = logits + n * C;
        float sum = 0.0f;
#pragma unroll 8
        for (int c = lane; c < C; c += 32) sum += __expf(row[c]);
        mine = logf(warp_sum(sum)) - row[labels[n]];
    }
    if (lane == 0) losses[warp] = mine;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int other = 1; other < WARPS; ++other) mine += losses[other];
        atomicAdd(loss, mine / N);
    }
}

extern "C" void solve(const float* logits, const int* labels, float* loss, int N, int C) {
    cross_entropy<<<(N + WARPS - 1) / WARPS, BLOCK>>>(logits, labels, loss, N, C);
}
