// Four warps share a 64 x 64 tile of C, and each multiplies 2 x 2 fragments on the tensor cores.
// A row of B is a column of the right-hand operand, so its fragments are column-major.
#include <cuda_bf16.h>
#include <cuda_runtime.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;
using bf16 = __nv_bfloat16;

constexpr int THREADS = 128;
constexpr int TILE = 64;
constexpr int DEPTH = 32;         // how much of K one step covers
constexpr int PITCH = DEPTH + 8;  // the padding puts neighbouring rows in different banks
constexpr int SIDE = 16;          // of a fragment
constexpr int CHUNK = 8;          // values in one 16-byte load

// K is a multiple of 8, so a chunk lies either inside the matrix or outside it.
__device__ void load_tile(bf16 (*tile)[PITCH], const bf16* matrix, int rows, int K, int top,
                          int first) {
#pragma unroll
    for (int pass = 0; pass < TILE * DEPTH / CHUNK / THREADS; ++pass) {
        unsigned at = (pass * THREADS + threadIdx.x) * CHUNK;
        int row = at / DEPTH, k = at % DEPTH;
        uint4 chunk = {};
        if (top + row < rows && first + k < K)
            chunk = *reinterpret_cast<const uint4*>(&matrix[(top + row) * K + first + k]);
        *reinterpret_cast<uint4*>(&tile[row][k]) = chunk;
    }
}

__global__ void gemm(const bf16* A, const bf16* B, bf16* C, int M, int N, int K) {
    __shared__ __align__(32) bf16 a_tile[TILE][PITCH], b_tile[TILE][PITCH];
    __shared__ __align__(32) float c_tile[THREADS / 32][SIDE * SIDE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int warp = threadIdx.x / 32, y = warp / 2 * 2 * SIDE, x = warp % 2 * 2 * SIDE;
    wmma::fragment<wmma::accumulator, SIDE, SIDE, SIDE, float> sums[2][2];
#pragma unroll
    for (int n = 0; n < 4; ++n) wmma::fill_fragment(sums[n / 2][n % 2], 0.0f);

    for (int first = 0; first < K; first += DEPTH) {
        load_tile(a_tile, A, M, K, top, first);
        load_tile(b_tile, B, N, K, left, first);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; k += SIDE) {
            wmma::fragment<wmma::matrix_a, SIDE, SIDE, SIDE, bf16, wmma::row_major> a[2];
            wmma::fragment<wmma::matrix_b, SIDE, SIDE, SIDE, bf16, wmma::col_major> b[2];
#pragma unroll
            for (int n = 0; n < 2; ++n) {
                wmma::load_matrix_sync(a[n], &a_tile[y + n * SIDE][k], PITCH);
                wmma::load_matrix_sync(b[n], &b_tile[x + n * SIDE][k], PITCH);
            }
#pragma unroll
            for (int n = 0; n < 4; ++n)
                wmma::mma_sync(sums[n / 2][n % 2], a[n / 2], b[n % 2], sums[n / 2][n % 2]);
        }
        __syncthreads();
    }

    // It is unspecified which lane holds which element of a fragment, so store it to memory first.
    float* mine = c_tile[warp];
#pragma unroll
    for (int n = 0; n < 4; ++n) {
        wmma::store_matrix_sync(mine, sums[n / 2][n % 2], SIDE, wmma::mem_row_major);
        __syncwarp();
        for (int at = threadIdx.x % 32; at < SIDE * SIDE; at += 32) {
            int i = top + y + n / 2 * SIDE + at / SIDE, j = left + x + n % 2 * SIDE + at % SIDE;
            if (i < M && j < N) C[i * N + j] = __float2bfloat16(mine[at]);
        }
        __syncwarp();
    }
}

extern "C" void solve(const bf16* A, const bf16* B, bf16* C, int M, int N, int K) {
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    gemm<<<grid, THREADS>>>(A, B, C, M, N, K);
}
