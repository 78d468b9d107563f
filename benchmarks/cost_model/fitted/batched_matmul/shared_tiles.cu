// Square tiles in shared memory, and one or a few outputs a thread.
#include <cuda_runtime.h>

constexpr int TILE = 16;
constexpr int ROWS = 1;

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    __shared__ float a[TILE][TILE], b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y * ROWS, i = blockIdx.y * TILE + y,
        j = blockIdx.x * TILE + x;
    A += blockIdx.z * M * K, B += blockIdx.z * K * N, C += blockIdx.z * M * N;
    float sums[ROWS] = {};
    for (int k0 = 0; k0 < K; k0 += TILE) {
        for (int r = 0; r < ROWS; ++r) {
            a[y + r][x] = i + r < M && k0 + x < K ? A[(i + r) * K + k0 + x] : 0.0f;
            b[y + r][x] = k0 + y + r < K && j < N ? B[(k0 + y + r) * N + j] : 0.0f;
        }
        __syncthreads();
        for (int k = 0; k < TILE; ++k)
            for (int r = 0; r < ROWS; ++r) sums[r] += a[y + r][k] * b[k][x];
        __syncthreads();
    }
    for (int r = 0; r < ROWS; ++r)
        if (i + r < M && j < N) C[(i + r) * N + j] = sums[r];
}

extern "C" void solve(const float* A, const float* B, float* C, int BATCH, int M, int N, int K) {
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE, BATCH);
    multiply<<<grid, dim3(TILE, TILE / ROWS)>>>(A, B, C, M, N, K);
}
