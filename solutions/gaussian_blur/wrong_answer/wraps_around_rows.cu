// Mistake: only the flat index is tested. A tap beyond the left or right edge is still inside the
// array, so it picks up a pixel from the far end of the next row.
#include <cuda_runtime.h>

__global__ void blur(const float* input, const float* kernel, float* output, int rows, int cols,
                     int kernel_rows, int kernel_cols) {
    int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= rows || j >= cols) return;
    float sum = 0.0f;
    for (int m = 0; m < kernel_rows; ++m) {
        for (int n = 0; n < kernel_cols; ++n) {
            int at = (i + m - kernel_rows / 2) * cols + j + n - kernel_cols / 2;
            if (at >= 0 && at < rows * cols) sum += input[at] * kernel[m * kernel_cols + n];
        }
    }
    output[i * cols + j] = sum;
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols) {
    dim3 grid((input_cols + 31) / 32, (input_rows + 7) / 8);
    blur<<<grid, dim3(32, 8)>>>(input, kernel, output, input_rows, input_cols, kernel_rows,
                                kernel_cols);
}
