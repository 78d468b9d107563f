// Each thread finds its row's maximum and sum for itself.
#include <cuda_runtime.h>

__global__ void softmax(const float* input, float* output, int rows, int cols) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= rows * cols) return;
    const float* row = input + i / cols * cols;
    float top = -INFINITY, sum = 0;
    for (int j = 0; j < cols; ++j) top = fmaxf(top, row[j]);
    for (int j = 0; j < cols; ++j) sum += expf(row[j] - top);
    output[i] = expf(input[i] - top) / sum;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    softmax<<<(rows * cols + 255) / 256, 256>>>(input, output, rows, cols);
}
