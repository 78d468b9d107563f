// The tree runs until 32 values are left. Then one warp finishes by shuffles, and the others exit.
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
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * SPAN + t;
    float mine = i < N ? input[i] : 0.0f;
    if (i + BLOCK < N) mine += input[i + BLOCK];  // a block apart, so both loads coalesce
    partial[t] = mine;
    __syncthreads();
    for (int half = BLOCK / 2; half >= warpSize; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t < warpSize) {
        mine = warp_sum(partial[t]);
        if (t == 0) atomicAdd(output, mine);
    }
}

extern "C" void solve(const float* input, float* output, int N) {
    sum<<<(N + SPAN - 1) / SPAN, BLOCK>>>(input, output, N);
}
