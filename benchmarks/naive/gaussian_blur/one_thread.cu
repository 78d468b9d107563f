// One thread runs the four loops of the CPU's version.
#include <cuda_runtime.h>

__global__ void blur(const float* input, const float* kernel, float* output, int rows, int cols,
                     int kernel_rows, int kernel_cols) {
    for (int i = 0; i < rows; ++i) {
        for (int j = 0; j < cols; ++j) {
            float sum = 0;
            for (int m = 0; m < kernel_rows; ++m) {
                for (int n = 0; n < kernel_cols; ++n) {
                    int y = i + m - kernel_rows / 2, x = j + n - kernel_cols / 2;
                    if (y >= 0 && y < rows && x >= 0 && x < cols)
                        sum += input[y * cols + x] * kernel[m * kernel_cols + n];
                }
            }
            output[i * cols + j] = sum;
        }
    }
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols) {
    blur<<<1, 1>>>(input, kernel, output, input_rows, input_cols, kernel_rows, kernel_cols);
}
