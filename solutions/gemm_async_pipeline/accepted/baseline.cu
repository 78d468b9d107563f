// One thread for each element of C, with the lanes of a warp along a row.
#include <cuda_runtime.h>

constexpr int SIDE = 16;

__global__ void gemm(const float* A, const float* B, float* C, int M, int N, int K) {
    int row = blockIdx.y * SIDE + threadIdx.y, col = blockIdx.x * SIDE + threadIdx.x;
    if (row >= M || col >= N) return;
    float sum = 0.0f;
    for (int k = 0; k < K; ++k) sum += A[row * K + k] * B[k * N + col];
    C[row * N + col] = sum;
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    dim3 grid((N + SIDE - 1) / SIDE, (M + SIDE - 1) / SIDE);
    gemm<<<grid, dim3(SIDE, SIDE)>>>(A, B, C, M, N, K);
}
