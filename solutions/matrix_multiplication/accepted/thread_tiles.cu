// Each thread keeps a 4 x 4 patch of C in registers. Four values of A and four of B then supply 16
// multiply-adds. That is a quarter of the shared-memory reads needed with one result per thread.
#include <cuda_runtime.h>

constexpr int PATCH = 4;
constexpr int DEPTH = 16;  // how much of the shared dimension one step covers
constexpr int SIDE = 16;   // a block is SIDE x SIDE threads
constexpr int TILE = SIDE * PATCH;

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    __shared__ float a[TILE][DEPTH], b[DEPTH][TILE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int x = threadIdx.x, y = threadIdx.y;
    float sums[PATCH][PATCH] = {};

    for (int start = 0; start < N; start += DEPTH) {
        for (int i = y * SIDE + x; i < TILE * DEPTH; i += SIDE * SIDE) {
            int row = top + i / DEPTH, n = start + i % DEPTH;
            a[i / DEPTH][i % DEPTH] = row < M && n < N ? A[row * N + n] : 0.0f;
            int col = left + i % TILE;
            n = start + i / TILE;
            b[i / TILE][i % TILE] = n < N && col < K ? B[n * K + col] : 0.0f;
        }
        __syncthreads();
        // A patch's elements lie SIDE apart, so neighbouring threads read neighbouring banks.
#pragma unroll
        for (int n = 0; n < DEPTH; ++n) {
            for (int i = 0; i < PATCH; ++i) {
                for (int j = 0; j < PATCH; ++j)
                    sums[i][j] += a[y + i * SIDE][n] * b[n][x + j * SIDE];
            }
        }
        __syncthreads();
    }

    for (int i = 0; i < PATCH; ++i) {
        for (int j = 0; j < PATCH; ++j) {
            int row = top + y + i * SIDE, col = left + x + j * SIDE;
            if (row < M && col < K) C[row * K + col] = sums[i][j];
        }
    }
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    dim3 grid((K + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    multiply<<<grid, dim3(SIDE, SIDE)>>>(A, B, C, M, N, K);
}
