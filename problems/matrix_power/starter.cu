#include <cuda_runtime.h>

__global__ void multiply(const float* A, const float* B, float* C, int N) {
    // Compute one element of C = A B.
}

// The pointers are device pointers.
extern "C" void solve(const float* input, float* output, int N, int P) {
    // Launch one product after another. The last one must write output.
}
