// One output a thread. The tiles hold halves, or with WIDEN floats.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <type_traits>

constexpr int TILE = 16;
constexpr int WIDEN = 0;

__global__ void gemm(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                     float beta) {
    __shared__ std::conditional_t<WIDEN == 1, float, half> a[TILE][TILE], b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, i = blockIdx.y * TILE + y, j = blockIdx.x * TILE + x;
    float sum = 0.0f;
    for (int k0 = 0; k0 < K; k0 += TILE) {
        a[y][x] = i < M && k0 + x < K ? A[i * K + k0 + x] : half(0.0f);
        b[y][x] = k0 + y < K && j < N ? B[(k0 + y) * N + j] : half(0.0f);
        __syncthreads();
        for (int k = 0; k < TILE; ++k) sum += float(a[y][k]) * float(b[k][x]);
        __syncthreads();
    }
    if (i < M && j < N) C[i * N + j] = alpha * sum + beta * float(C[i * N + j]);
}

extern "C" void solve(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                      float beta) {
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    gemm<<<grid, dim3(TILE, TILE)>>>(A, B, C, M, N, K, alpha, beta);
}
