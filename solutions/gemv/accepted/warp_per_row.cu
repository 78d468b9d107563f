// A warp reads 128 consecutive bytes of its row at each step, so the loads coalesce. Shuffles add
// up the lanes, with no shared memory and no barrier.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int WARPS = BLOCK / 32;

// Lane 0 gets the total.
__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__global__ void gemv(const float* A, const float* x, float* y, int M, int N) {
    int row = blockIdx.x * WARPS + threadIdx.x / 32, lane = threadIdx.x % 32;
    if (row >= M) return;  // whole warps leave, so the shuffles below have all their lanes
    float sum = 0.0f;
#pragma unroll 8
    for (int col = lane; col < N; col += 32) sum += A[row * N + col] * x[col];
    sum = warp_sum(sum);
    if (lane == 0) y[row] = sum;
}

extern "C" void solve(const float* A, const float* x, float* y, int M, int N) {
    gemv<<<(M + WARPS - 1) / WARPS, BLOCK>>>(A, x, y, M, N);
}
