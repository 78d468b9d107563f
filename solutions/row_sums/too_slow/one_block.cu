// One block, with one row per thread. A single multiprocessor makes every load, and none of the
// loads coalesce.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void sum_rows(const float* input, float* output, int rows, int cols) {
    for (int i = threadIdx.x; i < rows; i += BLOCK) {
        float sum = 0.0f;
        for (int col = 0; col < cols; ++col) sum += input[i * cols + col];
        output[i] = sum;
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    sum_rows<<<1, BLOCK>>>(input, output, rows, cols);
}
