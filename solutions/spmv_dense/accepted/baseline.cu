// One thread for each row. It multiplies the zeros too, because it has to load them anyway.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void multiply(const float* A, const float* x, float* y, int M, int N) {
    int row = blockIdx.x * BLOCK + threadIdx.x;
    if (row >= M) return;
    float sum = 0.0f;
    for (int col = 0; col < N; ++col) sum += A[row * N + col] * x[col];
    y[row] = sum;
}

extern "C" void solve(const float* A, const float* x, float* y, int M, int N, int nnz) {
    multiply<<<(M + BLOCK - 1) / BLOCK, BLOCK>>>(A, x, y, M, N);
}
