// A block of 2 x 2 threads still takes a whole warp, so 28 of every 32 lanes do nothing, and the
// GPU spends its time starting blocks.
#include <cuda_runtime.h>

__global__ void transpose(const float* input, float* output, int rows, int cols) {
    int across = (cols + 1) / 2;
    int col = blockIdx.x % across * 2 + threadIdx.x;
    int row = blockIdx.x / across * 2 + threadIdx.y;
    if (row < rows && col < cols) output[col * rows + row] = input[row * cols + col];
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    transpose<<<((rows + 1) / 2) * ((cols + 1) / 2), dim3(2, 2)>>>(input, output, rows, cols);
}
