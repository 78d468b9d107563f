// Mistake: only the store has a bounds check. Tiles at the edges of A or B read past their ends.
#include <cuda_runtime.h>

constexpr int TILE = 32;

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    __shared__ float a[TILE][TILE], b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int col = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0.0f;
    for (int start = 0; start < N; start += TILE) {
        a[y][x] = A[row * N + start + x];
        b[y][x] = B[(start + y) * K + col];
        __syncthreads();
        for (int n = 0; n < TILE; ++n) sum += a[y][n] * b[n][x];
        __syncthreads();
    }
    if (row < M && col < K) C[row * K + col] = sum;
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    dim3 grid((K + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    multiply<<<grid, dim3(TILE, TILE)>>>(A, B, C, M, N, K);
}
