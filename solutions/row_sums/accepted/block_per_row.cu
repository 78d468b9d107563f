// One block takes a whole row, and its threads add up their parts in registers. So a row needs only
// one reduction, and a plain store instead of atomics.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

// Lane 0 gets the total.
__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__global__ void sum_rows(const float* input, float* output, int rows, int cols) {
    const float* row = input + blockIdx.x * cols;
    float mine = 0.0f;
#pragma unroll 8
    for (int col = threadIdx.x; col < cols; col += BLOCK) mine += row[col];

    __shared__ float warp_sums[BLOCK / 32];
    mine = warp_sum(mine);
    if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = mine;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int warp = 1; warp < BLOCK / 32; ++warp) mine += warp_sums[warp];
        output[blockIdx.x] = mine;
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    sum_rows<<<rows, BLOCK>>>(input, output, rows, cols);
}
