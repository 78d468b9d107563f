// One thread per row. The threads do not have to cooperate, but a warp's loads of A are a row
// apart, and M threads are too few to keep a GPU busy.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void gemv(const float* A, const float* x, float* y, int M, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= M) return;
    float sum = 0.0f;
    for (int col = 0; col < N; ++col) sum += A[i * N + col] * x[col];
    y[i] = sum;
}

extern "C" void solve(const float* A, const float* x, float* y, int M, int N) {
    gemv<<<(M + BLOCK - 1) / BLOCK, BLOCK>>>(A, x, y, M, N);
}
