// A block of one thread for each element.
#include <cuda_runtime.h>

__global__ void add(const float* A, const float* B, float* C) {
    C[blockIdx.x] = A[blockIdx.x] + B[blockIdx.x];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<N, 1>>>(A, B, C);
}
