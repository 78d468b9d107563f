// One thread for each element of C, with tiles in shared memory. Both matrices are read along their
// rows, so the loads are coalesced. The values are converted to float as they are stored.
#include <cuda_bf16.h>
#include <cuda_runtime.h>

constexpr int TILE = 16;

__device__ float element(const __nv_bfloat16* matrix, int rows, int K, int row, int k) {
    return row < rows && k < K ? __bfloat162float(matrix[row * K + k]) : 0.0f;
}

__global__ void gemm(const __nv_bfloat16* A, const __nv_bfloat16* B, __nv_bfloat16* C, int M, int N,
                     int K) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE + 1];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE, y = threadIdx.y, x = threadIdx.x;
    float sum = 0.0f;
    for (int first = 0; first < K; first += TILE) {
        a_tile[y][x] = element(A, M, K, top + y, first + x);
        b_tile[y][x] = element(B, N, K, left + y, first + x);
        __syncthreads();
        for (int k = 0; k < TILE; ++k) sum += a_tile[y][k] * b_tile[x][k];
        __syncthreads();
    }
    if (top + y < M && left + x < N) C[(top + y) * N + left + x] = __float2bfloat16(sum);
}

extern "C" void solve(const __nv_bfloat16* A, const __nv_bfloat16* B, __nv_bfloat16* C, int M,
                      int N, int K) {
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    gemm<<<grid, dim3(TILE, TILE)>>>(A, B, C, M, N, K);
}
