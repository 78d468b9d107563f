// Each warp adds up its own values by shuffles, which need no shared memory and no barrier. Only
// one sum for each warp goes through shared memory, so the block waits once.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int SPAN = 2 * BLOCK;  // elements for each block

// Lane 0 gets the sum of the warp's values. Every lane of the warp must call this.
__device__ float warp_sum(float value) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__global__ void sum(const float* input, float* output, int N) {
    __shared__ float warp_sums[BLOCK / 32];  // a warp has at least 32 lanes
    int t = threadIdx.x;
    int i = blockIdx.x * SPAN + t;
    float mine = i < N ? input[i] : 0.0f;
    if (i + BLOCK < N) mine += input[i + BLOCK];  // a block apart, so both loads coalesce

    int lane = t % warpSize, warp = t / warpSize;
    mine = warp_sum(mine);
    if (lane == 0) warp_sums[warp] = mine;
    __syncthreads();
    if (warp == 0) {
        mine = warp_sum(lane < BLOCK / warpSize ? warp_sums[lane] : 0.0f);
        if (lane == 0) atomicAdd(output, mine);
    }
}

extern "C" void solve(const float* input, float* output, int N) {
    sum<<<(N + SPAN - 1) / SPAN, BLOCK>>>(input, output, N);
}
