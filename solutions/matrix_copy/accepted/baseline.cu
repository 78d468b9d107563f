// One float per thread, in storage order. Every sector that a warp touches is used completely.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void copy(const float* A, float* B, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N * N) B[i] = A[i];
}

extern "C" void solve(const float* A, float* B, int N) {
    copy<<<(N * N + BLOCK - 1) / BLOCK, BLOCK>>>(A, B, N);
}
