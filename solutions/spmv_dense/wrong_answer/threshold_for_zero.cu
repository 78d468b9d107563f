// Mistake: entries below a threshold are skipped as if they were zero. A matrix whose entries are
// all small then gives an answer of zeros.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void multiply(const float* A, const float* x, float* y, int M, int N) {
    int row = blockIdx.x * BLOCK + threadIdx.x;
    if (row >= M) return;
    float sum = 0.0f;
    for (int col = 0; col < N; ++col) {
        float entry = A[row * N + col];
        if (fabsf(entry) > 1e-6f) sum += entry * x[col];
    }
    y[row] = sum;
}

extern "C" void solve(const float* A, const float* x, float* y, int M, int N, int nnz) {
    multiply<<<(M + BLOCK - 1) / BLOCK, BLOCK>>>(A, x, y, M, N);
}
