// A block copies a tile of A and a tile of B into shared memory, and uses each value 32 times from
// there. That is 32 times fewer global loads. But each multiply-add still reads both operands from
// shared memory.
#include <cuda_runtime.h>

constexpr int TILE = 32;

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    __shared__ float a[TILE][TILE], b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int col = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0.0f;
    for (int start = 0; start < N; start += TILE) {
        // Threads outside the matrix must still reach the barriers. They pad the tiles with zeros.
        a[y][x] = row < M && start + x < N ? A[row * N + start + x] : 0.0f;
        b[y][x] = start + y < N && col < K ? B[(start + y) * K + col] : 0.0f;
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
