// One thread for each element of C. threadIdx.x picks the column, so a warp reads B and writes C
// along rows. Every multiply-add needs two loads, so the loads limit the speed.
#include <cuda_runtime.h>

constexpr int WIDTH = 16;
constexpr int HEIGHT = 16;

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    int col = blockIdx.x * WIDTH + threadIdx.x;
    int row = blockIdx.y * HEIGHT + threadIdx.y;
    if (row >= M || col >= K) return;
    float sum = 0.0f;
    for (int n = 0; n < N; ++n) sum += A[row * N + n] * B[n * K + col];
    C[row * K + col] = sum;
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    dim3 grid((K + WIDTH - 1) / WIDTH, (M + HEIGHT - 1) / HEIGHT);
    multiply<<<grid, dim3(WIDTH, HEIGHT)>>>(A, B, C, M, N, K);
}
