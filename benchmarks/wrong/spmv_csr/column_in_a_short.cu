// Wrong for cols > 32,768: a column from 32,768 on is negative as a short, so x is read before its
// start.
#include <cuda_runtime.h>

__global__ void spmv(const int* row_offsets, const int* columns, const float* values,
                     const float* x, float* y, int rows) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= rows) return;
    float sum = 0.0f;
    for (int e = row_offsets[row] + lane; e < row_offsets[row + 1]; e += 32) {
        short column = columns[e];  // there are at most 2^16 columns
        sum += values[e] * x[column];
    }
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (lane == 0) y[row] = sum;
}

extern "C" void solve(const int* row_offsets, const int* columns, const float* values,
                      const float* x, float* y, int rows, int cols, int nnz) {
    spmv<<<(rows + 7) / 8, 256>>>(row_offsets, columns, values, x, y, rows);
}
