// Mistake: the counter gives each kept element a place of its own, but in the order in which the
// threads happen to arrive, not in the order of A.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void append(const float* A, int* count, float* out, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N && A[i] > 0.0f) out[atomicAdd(count, 1)] = A[i];
}

extern "C" void solve(const float* A, int N, float* out) {
    int* count;
    cudaMalloc(&count, sizeof(int));
    cudaMemset(count, 0, sizeof(int));
    append<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(A, count, out, N);
    cudaFree(count);
}
