// Mistake: values below a fixed threshold are taken for zeros, so a matrix of small values is lost.
#include <cuda_runtime.h>

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M || j >= K) return;
    float sum = 0.0f;
    for (int n = 0; n < N; ++n)
        if (fabsf(A[i * N + n]) > 1e-6f) sum += A[i * N + n] * B[n * K + j];
    C[i * K + j] = sum;
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K, int nnz) {
    multiply<<<dim3((K + 31) / 32, (M + 7) / 8), dim3(32, 8)>>>(A, B, C, M, N, K);
}
