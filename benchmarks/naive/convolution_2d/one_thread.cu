// One thread runs the four loops.
#include <cuda_runtime.h>

__global__ void convolve(const float* input, const float* kernel, float* output, int rows, int cols,
                         int kernel_rows, int kernel_cols) {
    for (int row = 0; row + kernel_rows <= rows; ++row) {
        for (int col = 0; col + kernel_cols <= cols; ++col) {
            float sum = 0;
            for (int i = 0; i < kernel_rows; ++i)
                for (int j = 0; j < kernel_cols; ++j)
                    sum += input[(row + i) * cols + col + j] * kernel[i * kernel_cols + j];
            *output++ = sum;
        }
    }
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols) {
    convolve<<<1, 1>>>(input, kernel, output, input_rows, input_cols, kernel_rows, kernel_cols);
}
