// Mistake: N is used as the number of elements, as in vector_add. Only the first row is added.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(A, B, C, N);
}
