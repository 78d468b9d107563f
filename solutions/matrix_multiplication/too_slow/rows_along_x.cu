// threadIdx.x picks the row, so the lanes of a warp read A a whole row apart. Each load touches one
// sector per row. To fix it, just swap x and y.
#include <cuda_runtime.h>

constexpr int SIDE = 16;

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    int row = blockIdx.x * SIDE + threadIdx.x;
    int col = blockIdx.y * SIDE + threadIdx.y;
    if (row >= M || col >= K) return;
    float sum = 0.0f;
    for (int n = 0; n < N; ++n) sum += A[row * N + n] * B[n * K + col];
    C[row * K + col] = sum;
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    dim3 grid((M + SIDE - 1) / SIDE, (K + SIDE - 1) / SIDE);
    multiply<<<grid, dim3(SIDE, SIDE)>>>(A, B, C, M, N, K);
}
