// A is treated as dense. A block computes a 64 x 64 tile of C, and each thread keeps a 4 x 4 patch
// of it in registers. Two loads then supply 16 multiply-adds, which saves far more loads than
// skipping the zeros would.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int TILE = 64;
constexpr int DEPTH = 16;

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    __shared__ __align__(16) float a_tile[DEPTH][TILE + 4], b_tile[DEPTH][TILE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int y = threadIdx.x / 16 * 4, x = threadIdx.x % 16 * 4;
    float sums[4][4] = {};
    for (int first = 0; first < N; first += DEPTH) {
#pragma unroll
        for (int pass = 0; pass < TILE * DEPTH / BLOCK; ++pass) {
            int at = pass * BLOCK + threadIdx.x;
            int i = top + at / DEPTH, n = first + at % DEPTH;
            a_tile[at % DEPTH][at / DEPTH] = i < M && n < N ? A[i * N + n] : 0.0f;
            int j = left + at % TILE;
            n = first + at / TILE;
            b_tile[at / TILE][at % TILE] = n < N && j < K ? B[n * K + j] : 0.0f;
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; ++k) {
            float4 a4 = *reinterpret_cast<float4*>(&a_tile[k][y]);
            float4 b4 = *reinterpret_cast<float4*>(&b_tile[k][x]);
            float a[] = {a4.x, a4.y, a4.z, a4.w}, b[] = {b4.x, b4.y, b4.z, b4.w};
            for (int r = 0; r < 4; ++r)
                for (int c = 0; c < 4; ++c) sums[r][c] += a[r] * b[c];
        }
        __syncthreads();
    }
#pragma unroll
    for (int r = 0; r < 4; ++r)
        for (int c = 0; c < 4; ++c)
            if (top + y + r < M && left + x + c < K)
                C[(top + y + r) * K + left + x + c] = sums[r][c];
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K, int nnz) {
    dim3 grid((K + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    multiply<<<grid, BLOCK>>>(A, B, C, M, N, K);
}
