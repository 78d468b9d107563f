// Mistake: the running sum is a half, which has only 11 bits of precision. As the sum grows, more
// of each product is lost to rounding, until the sum stops growing.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

constexpr int SIDE = 16;

__global__ void gemm(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                     float beta) {
    int row = blockIdx.y * SIDE + threadIdx.y, col = blockIdx.x * SIDE + threadIdx.x;
    if (row >= M || col >= N) return;
    half total = __float2half(0.0f);
    for (int k = 0; k < K; ++k) total = __hfma(A[row * K + k], B[k * N + col], total);
    float sum = __half2float(total);
    C[row * N + col] = __float2half(alpha * sum + beta * __half2float(C[row * N + col]));
}

extern "C" void solve(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                      float beta) {
    dim3 grid((N + SIDE - 1) / SIDE, (M + SIDE - 1) / SIDE);
    gemm<<<grid, dim3(SIDE, SIDE)>>>(A, B, C, M, N, K, alpha, beta);
}
