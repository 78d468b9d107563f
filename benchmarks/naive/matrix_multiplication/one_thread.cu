// One thread runs the three loops.
#include <cuda_runtime.h>

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    for (int row = 0; row < M; ++row) {
        for (int col = 0; col < K; ++col) {
            float sum = 0;
            for (int j = 0; j < N; ++j) sum += A[row * N + j] * B[j * K + col];
            C[row * K + col] = sum;
        }
    }
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    multiply<<<1, 1>>>(A, B, C, M, N, K);
}
