// Each warp makes one 16 x 16 tile, from global memory or through its own shared tiles.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <mma.h>

constexpr int WARPS = 1;
constexpr int STAGE = 0;

using namespace nvcuda::wmma;

__global__ void gemm(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                     float beta) {
    __shared__ __align__(32) half a[WARPS][256], b[WARPS][256];
    __shared__ __align__(32) float c[WARPS][256];
    int w = threadIdx.x / 32, lane = threadIdx.x % 32;
    int top = blockIdx.y * 16, left = (blockIdx.x * WARPS + w) * 16;
    fragment<matrix_a, 16, 16, 16, half, row_major> x;
    fragment<matrix_b, 16, 16, 16, half, row_major> y;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0.0f);
    for (int k = 0; k < K; k += 16) {
        for (int at = lane; STAGE && at < 256; at += 32) {
            int r = at / 16, s = at % 16;
            a[w][at] = top + r < M && k + s < K ? A[(top + r) * K + k + s] : half(0.0f);
            b[w][at] = k + r < K && left + s < N ? B[(k + r) * N + left + s] : half(0.0f);
        }
        __syncwarp();
        load_matrix_sync(x, STAGE ? a[w] : A + top * K + k, STAGE ? 16 : K);
        load_matrix_sync(y, STAGE ? b[w] : B + k * N + left, STAGE ? 16 : N);
        mma_sync(sum, x, y, sum);
        __syncwarp();
    }
    store_matrix_sync(c[w], sum, 16, mem_row_major);
    __syncwarp();
    for (int at = lane; at < 256; at += 32) {
        half& out = C[(top + at / 16) * N + left + at % 16];
        out = alpha * c[w][at] + beta * float(out);
    }
}

extern "C" void solve(const half* A, const half* B, half* C, int M, int N, int K, float alpha,
                      float beta) {
    gemm<<<dim3(N / (16 * WARPS), M / 16), 32 * WARPS>>>(A, B, C, M, N, K, alpha, beta);
}
