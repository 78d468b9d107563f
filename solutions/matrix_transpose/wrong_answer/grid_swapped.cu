// Mistake: the grid's x counts rows, but the kernel uses x for the column. Square matrices hide the
// bug. In other matrices, part of the output is never written.
#include <cuda_runtime.h>

constexpr int WIDTH = 32;
constexpr int HEIGHT = 32;

__global__ void transpose(const float* input, float* output, int rows, int cols) {
    int col = blockIdx.x * WIDTH + threadIdx.x;
    int row = blockIdx.y * HEIGHT + threadIdx.y;
    if (row < rows && col < cols) output[col * rows + row] = input[row * cols + col];
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    dim3 grid((rows + WIDTH - 1) / WIDTH, (cols + HEIGHT - 1) / HEIGHT);
    transpose<<<grid, dim3(WIDTH, HEIGHT)>>>(input, output, rows, cols);
}
