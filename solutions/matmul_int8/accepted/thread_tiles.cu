// The zero point is subtracted only once, when a value is stored in a shared tile. A thread keeps a
// 4 x 4 patch of C in registers, so two loads from shared memory supply 16 multiply-adds.
#include <cuda_runtime.h>
#include <stdint.h>

constexpr int BLOCK = 256;
constexpr int TILE = 64;
constexpr int DEPTH = 16;

__global__ void multiply(const int8_t* A, const int8_t* B, int8_t* C, int M, int N, int K,
                         float scale, int zero_a, int zero_b, int zero_c) {
    __shared__ __align__(16) int a_tile[DEPTH][TILE + 4], b_tile[DEPTH][TILE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int y = threadIdx.x / 16 * 4, x = threadIdx.x % 16 * 4;
    int sums[4][4] = {};
    for (int first = 0; first < K; first += DEPTH) {
#pragma unroll
        for (int pass = 0; pass < TILE * DEPTH / BLOCK; ++pass) {
            int at = pass * BLOCK + threadIdx.x;
            int i = top + at / DEPTH, k = first + at % DEPTH;
            a_tile[at % DEPTH][at / DEPTH] = (i < M && k < K ? A[i * K + k] : zero_a) - zero_a;
            int j = left + at % TILE;
            k = first + at / TILE;
            b_tile[at / TILE][at % TILE] = (k < K && j < N ? B[k * N + j] : zero_b) - zero_b;
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; ++k) {
            int4 a4 = *reinterpret_cast<int4*>(&a_tile[k][y]);
            int4 b4 = *reinterpret_cast<int4*>(&b_tile[k][x]);
            int a[] = {a4.x, a4.y, a4.z, a4.w}, b[] = {b4.x, b4.y, b4.z, b4.w};
            for (int r = 0; r < 4; ++r)
                for (int c = 0; c < 4; ++c) sums[r][c] += a[r] * b[c];
        }
        __syncthreads();
    }
#pragma unroll
    for (int r = 0; r < 4; ++r) {
        for (int c = 0; c < 4; ++c) {
            int i = top + y + r, j = left + x + c;
            if (i < M && j < N)
                C[i * N + j] = min(max(__float2int_rn(sums[r][c] * scale) + zero_c, -128), 127);
        }
    }
}

extern "C" void solve(const int8_t* A, const int8_t* B, int8_t* C, int M, int N, int K,
                      float scale_A, float scale_B, float scale_C, int zero_point_A,
                      int zero_point_B, int zero_point_C) {
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    multiply<<<grid, BLOCK>>>(A, B, C, M, N, K, scale_A * scale_B / scale_C, zero_point_A,
                              zero_point_B, zero_point_C);
}
