// One output a thread, from a tile with its halo. With STAGE = 0, from global memory.
#include <cuda_runtime.h>

constexpr int WIDTH = 16;
constexpr int HEIGHT = 16;
constexpr int CONSTANT = 0;
constexpr int STAGE = 1;

__constant__ float taps[1024];

__global__ void convolve(const float* input, const float* kernel, float* output, int rows, int cols,
                         int kernel_rows, int kernel_cols) {
    extern __shared__ float tile[];
    int wide = WIDTH + kernel_cols - 1, high = HEIGHT + kernel_rows - 1;
    int top = blockIdx.y * HEIGHT, left = blockIdx.x * WIDTH, x = threadIdx.x, y = threadIdx.y;
    for (int r = y; STAGE && r < high; r += HEIGHT)
        for (int c = x; c < wide; c += WIDTH)
            if (top + r < rows && left + c < cols)
                tile[r * wide + c] = input[(top + r) * cols + left + c];
    __syncthreads();
    if (top + y > rows - kernel_rows || left + x > cols - kernel_cols) return;
    float sum = 0.0f;
    for (int m = 0; m < kernel_rows; ++m) {
        for (int n = 0; n < kernel_cols; ++n) {
            float value =
                STAGE ? tile[(y + m) * wide + x + n] : input[(top + y + m) * cols + left + x + n];
            sum += value * (CONSTANT ? taps : kernel)[m * kernel_cols + n];
        }
    }
    output[(top + y) * (cols - kernel_cols + 1) + left + x] = sum;
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols) {
    size_t bytes = kernel_rows * kernel_cols * sizeof(float);
    if (CONSTANT) cudaMemcpyToSymbol(taps, kernel, bytes, 0, cudaMemcpyDeviceToDevice);
    dim3 grid((input_cols - kernel_cols) / WIDTH + 1, (input_rows - kernel_rows) / HEIGHT + 1);
    size_t tile = (WIDTH + kernel_cols) * (HEIGHT + kernel_rows) * sizeof(float);
    convolve<<<grid, dim3(WIDTH, HEIGHT), STAGE * tile>>>(input, kernel, output, input_rows,
                                                          input_cols, kernel_rows, kernel_cols);
}
