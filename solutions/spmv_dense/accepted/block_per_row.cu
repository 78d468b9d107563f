// A block reads 1 KiB of its row at each step, so the loads coalesce. There are 256 threads for
// each row, which is enough to fill the GPU even when the rows are few.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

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

__global__ void multiply(const float* A, const float* x, float* y, int N) {
    const float* row = A + blockIdx.x * N;
    float sum = 0.0f;
    // With no test for zero, no load waits for another, and several are in progress at once.
#pragma unroll 8
    for (int col = threadIdx.x; col < N; col += BLOCK) sum += row[col] * x[col];
    sum = block_sum(sum);
    if (threadIdx.x == 0) y[blockIdx.x] = sum;
}

extern "C" void solve(const float* A, const float* x, float* y, int M, int N, int nnz) {
    multiply<<<M, BLOCK>>>(A, x, y, N);
}
