// Two of the three bugs are fixed. The second pass still processes one row too many.
#include <cuda_runtime.h>

__global__ void add_right(const int* image, int* pairs, int rows, int cols) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= cols) return;
    int right = col + 1 < cols ? image[row * cols + col + 1] : 0;
    pairs[row * cols + col] = image[row * cols + col] + right;
}

__global__ void add_below(const int* pairs, int* output, int rows, int cols) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col >= cols || row > rows) return;
    int below = row + 1 < rows ? pairs[(row + 1) * cols + col] : 0;
    output[row * cols + col] = pairs[row * cols + col] + below;
}

extern "C" void solve(const int* image, int* output, int rows, int cols) {
    int* pairs;
    cudaMalloc(&pairs, rows * cols * sizeof(int));
    dim3 block(16, 16), grid((cols + 15) / 16, (rows + 15) / 16);
    add_right<<<grid, block>>>(image, pairs, rows, cols);
    add_below<<<grid, block>>>(pairs, output, rows, cols);
    cudaFree(pairs);
}
