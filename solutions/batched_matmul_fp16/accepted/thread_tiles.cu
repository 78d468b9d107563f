// Each value is converted to float only once, when it is stored in a shared tile. A thread keeps a
// 4 x 4 patch of C in registers, so two loads from shared memory supply 16 multiply-adds.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int TILE = 64;
constexpr int DEPTH = 16;

__device__ float element(const half* matrix, int rows, int cols, int i, int j) {
    return i < rows && j < cols ? __half2float(matrix[i * cols + j]) : 0.0f;
}

__global__ void multiply(const half* A, const half* B, half* C, int M, int N, int K) {
    __shared__ __align__(16) float a_tile[DEPTH][TILE + 4], b_tile[DEPTH][TILE];
    A += blockIdx.z * M * K;
    B += blockIdx.z * K * N;
    C += blockIdx.z * M * N;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int y = threadIdx.x / 16 * 4, x = threadIdx.x % 16 * 4;
    float sums[4][4] = {};
    for (int first = 0; first < K; first += DEPTH) {
#pragma unroll
        for (int pass = 0; pass < TILE * DEPTH / BLOCK; ++pass) {
            int at = pass * BLOCK + threadIdx.x;
            a_tile[at % DEPTH][at / DEPTH] = element(A, M, K, top + at / DEPTH, first + at % DEPTH);
            b_tile[at / TILE][at % TILE] = element(B, K, N, first + at / TILE, left + at % TILE);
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
    for (int r = 0; r < 4; ++r) {
        for (int c = 0; c < 4; ++c) {
            int i = top + y + r, j = left + x + c;
            if (i < M && j < N) C[i * N + j] = __float2half(sums[r][c]);
        }
    }
}

extern "C" void solve(const half* A, const half* B, half* C, int BATCH, int M, int N, int K) {
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE, BATCH);
    multiply<<<grid, BLOCK>>>(A, B, C, M, N, K);
}
