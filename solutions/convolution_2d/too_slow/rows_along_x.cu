// threadIdx.x picks the row, so a warp goes down a column and each load touches 32 cache lines.
#include <cuda_runtime.h>

__global__ void convolve(const float* input, const float* kernel, float* output, int rows, int cols,
                         int kernel_rows, int kernel_cols) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
    if (i >= rows || j >= cols) return;
    int input_cols = cols + kernel_cols - 1;
    float sum = 0.0f;
    for (int m = 0; m < kernel_rows; ++m)
        for (int n = 0; n < kernel_cols; ++n)
            sum += input[(i + m) * input_cols + j + n] * kernel[m * kernel_cols + n];
    output[i * cols + j] = sum;
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols) {
    int rows = input_rows - kernel_rows + 1, cols = input_cols - kernel_cols + 1;
    dim3 grid((rows + 31) / 32, (cols + 7) / 8);
    convolve<<<grid, dim3(32, 8)>>>(input, kernel, output, rows, cols, kernel_rows, kernel_cols);
}
