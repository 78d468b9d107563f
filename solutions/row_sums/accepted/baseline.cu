// The grid's y chooses the row, and its x chooses 256 columns. The blocks of one row combine their
// sums with atomicAdd.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void sum_rows(const float* input, float* output, int rows, int cols) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    int row = blockIdx.y, col = blockIdx.x * BLOCK + t;
    partial[t] = col < cols ? input[row * cols + col] : 0.0f;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(&output[row], partial[0]);
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    cudaMemset(output, 0, rows * sizeof(float));
    sum_rows<<<dim3((cols + BLOCK - 1) / BLOCK, rows), BLOCK>>>(input, output, rows, cols);
}
