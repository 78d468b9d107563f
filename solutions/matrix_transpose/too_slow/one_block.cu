// A single block goes through the whole matrix, on one multiprocessor, with scattered stores as
// well.
#include <cuda_runtime.h>

__global__ void transpose(const float* input, float* output, int rows, int cols) {
    for (int i = threadIdx.x; i < rows * cols; i += blockDim.x) {
        output[i % cols * rows + i / cols] = input[i];
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    transpose<<<1, 256>>>(input, output, rows, cols);
}
