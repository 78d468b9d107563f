// A whole block for each element, of which one thread works.
#include <cuda_runtime.h>

__global__ void add(const float* A, const float* B, float* C) {
    if (threadIdx.x == 0) C[blockIdx.x] = A[blockIdx.x] + B[blockIdx.x];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<N, 256>>>(A, B, C);
}
