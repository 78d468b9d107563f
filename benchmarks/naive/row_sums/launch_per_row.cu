// A launch for each row, with an atomic for each element.
#include <cuda_runtime.h>

__global__ void add(const float* row, float* sum, int cols) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < cols) atomicAdd(sum, row[i]);
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    cudaMemset(output, 0, rows * sizeof(float));
    for (int row = 0; row < rows; ++row)
        add<<<(cols + 255) / 256, 256>>>(input + row * cols, output + row, cols);
}
