// A warp goes down a column of the image, so each of its loads touches 32 cache lines.
#include <cuda_runtime.h>

__global__ void blur(const float* input, const float* kernel, float* output, int rows, int cols,
                     int kernel_rows, int kernel_cols) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
    if (i >= rows || j >= cols) return;
    float sum = 0.0f;
    for (int m = 0; m < kernel_rows; ++m) {
        for (int n = 0; n < kernel_cols; ++n) {
            int y = i + m - kernel_rows / 2, x = j + n - kernel_cols / 2;
            if (y >= 0 && y < rows && x >= 0 && x < cols)
                sum += input[y * cols + x] * kernel[m * kernel_cols + n];
        }
    }
    output[i * cols + j] = sum;
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols) {
    dim3 grid((input_rows + 31) / 32, (input_cols + 7) / 8);
    blur<<<grid, dim3(32, 8)>>>(input, kernel, output, input_rows, input_cols, kernel_rows,
                                kernel_cols);
}
