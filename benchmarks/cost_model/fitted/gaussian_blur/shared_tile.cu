// The tile and the weights are in shared memory, and the tile is filled by a flat index.
#include <cuda_runtime.h>

constexpr int WIDTH = 16;
constexpr int HEIGHT = 16;
constexpr int ROWS = 1;

__global__ void blur(const float* input, const float* kernel, float* output, int rows, int cols,
                     int kernel_rows, int kernel_cols) {
    __shared__ float weights[441];
    extern __shared__ float tile[];
    int wide = WIDTH + kernel_cols - 1, high = HEIGHT * ROWS + kernel_rows - 1;
    int top = blockIdx.y * HEIGHT * ROWS, left = blockIdx.x * WIDTH;
    int x = threadIdx.x, y = threadIdx.y, t = y * WIDTH + x;
    for (int at = t; at < kernel_rows * kernel_cols; at += WIDTH * HEIGHT) weights[at] = kernel[at];
    for (int at = t; at < wide * high; at += WIDTH * HEIGHT) {
        int r = top + at / wide - kernel_rows / 2, c = left + at % wide - kernel_cols / 2;
        tile[at] = r >= 0 && r < rows && c >= 0 && c < cols ? input[r * cols + c] : 0.0f;
    }
    __syncthreads();
    float sums[ROWS] = {};
    for (int m = 0; m < kernel_rows; ++m)
        for (int n = 0; n < kernel_cols; ++n)
            for (int e = 0; e < ROWS; ++e)
                sums[e] += tile[(y + e * HEIGHT + m) * wide + x + n] * weights[m * kernel_cols + n];
    for (int e = 0; e < ROWS; ++e)
        if (int r = top + y + e * HEIGHT; r < rows && left + x < cols)
            output[r * cols + left + x] = sums[e];
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols) {
    dim3 grid((input_cols - 1) / WIDTH + 1, (input_rows - 1) / (HEIGHT * ROWS) + 1);
    size_t tile = (WIDTH + kernel_cols) * (HEIGHT * ROWS + kernel_rows) * sizeof(float);
    blur<<<grid, dim3(WIDTH, HEIGHT), tile>>>(input, kernel, output, input_rows, input_cols,
                                              kernel_rows, kernel_cols);
}
