// Each stored value has a thread, which walks the offsets from the start to find its row.
#include <cuda_runtime.h>

__global__ void add_entry(const int* row_offsets, const int* columns, const float* values,
                          const float* x, float* y, int nnz) {
    int e = blockIdx.x * blockDim.x + threadIdx.x, row = 0;
    if (e >= nnz) return;
    while (row_offsets[row + 1] <= e) ++row;
    atomicAdd(y + row, values[e] * x[columns[e]]);
}

extern "C" void solve(const int* row_offsets, const int* columns, const float* values,
                      const float* x, float* y, int rows, int cols, int nnz) {
    cudaMemset(y, 0, rows * sizeof(float));
    add_entry<<<nnz / 256 + 1, 256>>>(row_offsets, columns, values, x, y, nnz);
}
