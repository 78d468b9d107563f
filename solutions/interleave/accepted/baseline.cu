// One thread per pair. The loads coalesce, and the two stores together fill whole sectors.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void interleave(const float* A, const float* B, float* output, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= N) return;
    output[2 * i] = A[i];
    output[2 * i + 1] = B[i];
}

extern "C" void solve(const float* A, const float* B, float* output, int N) {
    interleave<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(A, B, output, N);
}
