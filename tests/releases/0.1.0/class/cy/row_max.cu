// Mistake: a row that is all negative gets the answer 0.
#include <cuda_runtime.h>

__global__ void row_maximum(const float* input, float* output, int rows, int cols) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    float most = 0;
    for (int col = 0; col < cols; ++col) most = fmaxf(most, input[row * cols + col]);
    output[row] = most;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    row_maximum<<<(rows + 127) / 128, 128>>>(input, output, rows, cols);
}
