// A warp reads 32 consecutive entries at a time, so the loads of values and columns coalesce, and a
// long row keeps all its lanes busy.
#include <cuda_runtime.h>

constexpr int BLOCK = 64;  // small, because a block holds its resources until its last row ends
constexpr int WARPS = BLOCK / 32;

// Lane 0 gets the total.
__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__global__ void spmv(const int* row_offsets, const int* columns, const float* values,
                     const float* x, float* y, int rows, int cols, int nnz) {
    int row = blockIdx.x * WARPS + threadIdx.x / 32, lane = threadIdx.x % 32;
    if (row >= rows) return;  // whole warps leave, so the shuffles below have all their lanes
    int end = row_offsets[row + 1];
    float sum = 0.0f;
#pragma unroll 4
    for (int e = row_offsets[row] + lane; e < end; e += 32) sum += values[e] * x[columns[e]];
    sum = warp_sum(sum);
    if (lane == 0) y[row] = sum;
}

extern "C" void solve(const int* row_offsets, const int* columns, const float* values,
                      const float* x, float* y, int rows, int cols, int nnz) {
    spmv<<<(rows + WARPS - 1) / WARPS, BLOCK>>>(row_offsets, columns, values, x, y, rows, cols,
                                                nnz);
}
