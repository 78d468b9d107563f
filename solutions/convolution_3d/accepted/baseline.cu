// One thread for each output. A warp reads neighbouring inputs and one tap, which the caches serve
// well, but every multiply-add takes two loads.
#include <cuda_runtime.h>

struct Shape {
    int depth, rows, cols;
};

__global__ void convolve(const float* input, const float* kernel, float* output, Shape in,
                         Shape taps, Shape out) {
    int i = blockIdx.z, j = blockIdx.y * blockDim.y + threadIdx.y;
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (j >= out.rows || k >= out.cols) return;
    float sum = 0.0f;
    for (int d = 0; d < taps.depth; ++d) {
        for (int r = 0; r < taps.rows; ++r) {
            const float* values = input + ((i + d) * in.rows + j + r) * in.cols + k;
            const float* weights = kernel + (d * taps.rows + r) * taps.cols;
            for (int c = 0; c < taps.cols; ++c) sum += values[c] * weights[c];
        }
    }
    output[(i * out.rows + j) * out.cols + k] = sum;
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_depth,
                      int input_rows, int input_cols, int kernel_depth, int kernel_rows,
                      int kernel_cols) {
    Shape in = {input_depth, input_rows, input_cols};
    Shape taps = {kernel_depth, kernel_rows, kernel_cols};
    Shape out = {in.depth - taps.depth + 1, in.rows - taps.rows + 1, in.cols - taps.cols + 1};
    dim3 grid((out.cols + 31) / 32, (out.rows + 7) / 8, out.depth);
    convolve<<<grid, dim3(32, 8)>>>(input, kernel, output, in, taps, out);
}
