// The result does not depend on an element's row. So treat the matrices as vectors of N * N floats.
// A 1D grid then reads them in storage order.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N * N) C[i] = A[i] + B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N * N + BLOCK - 1) / BLOCK, BLOCK>>>(A, B, C, N);
}
