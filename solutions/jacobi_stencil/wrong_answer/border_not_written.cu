// Mistake: the border is not written. The output is a separate array, so the border must be copied.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void relax(const float* input, float* output, int rows, int cols) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= cols) return;
    int i = row * cols + col;
    bool border = row == 0 || row == rows - 1 || col == 0 || col == cols - 1;
    if (!border)
        output[i] = 0.25f * (input[i - cols] + input[i + cols] + input[i - 1] + input[i + 1]);
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    dim3 block(32, BLOCK / 32);
    dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
    relax<<<grid, block>>>(input, output, rows, cols);
}
