// A block of one thread for each output element.
#include <cuda_runtime.h>

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    int row = blockIdx.y, col = blockIdx.x;
    float sum = 0;
    for (int j = 0; j < N; ++j) sum += A[row * N + j] * B[j * K + col];
    C[row * K + col] = sum;
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    multiply<<<dim3(K, M), 1>>>(A, B, C, M, N, K);
}
