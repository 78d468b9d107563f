// Four warps share a 64 x 64 tile of C. Each multiplies 2 x 2 fragments on the tensor cores, where
// one operation does a whole 16 x 16 x 16 product. The operands pass through shared memory, where
// zeros pad the edges and every row is aligned.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

constexpr int BLOCK = 128;
constexpr int TILE = 64;
constexpr int PITCH = TILE + 8;  // the padding puts neighbouring rows in different banks
constexpr int SIDE = 16;         // of a fragment
constexpr int VECTOR = 8;        // halves in one 16-byte load

__device__ void load_tile(half (*tile)[PITCH], const half* matrix, int rows, int cols, int top,
                          int left) {
    // If cols is a multiple of VECTOR, every row of every matrix in the batch is aligned.
    if (cols % VECTOR == 0 && top + TILE <= rows && left + TILE <= cols) {
#pragma unroll
        for (int pass = 0; pass < TILE * TILE / VECTOR / BLOCK; ++pass) {
            unsigned at = (pass * BLOCK + threadIdx.x) * VECTOR, i = at / TILE, j = at % TILE;
            *reinterpret_cast<uint4*>(&tile[i][j]) =
                *reinterpret_cast<const uint4*>(&matrix[(top + i) * cols + left + j]);
        }
        return;
    }
    for (int at = threadIdx.x; at < TILE * TILE; at += BLOCK) {
        int i = top + at / TILE, j = left + at % TILE;
        tile[at / TILE][at % TILE] =
            i < rows && j < cols ? matrix[i * cols + j] : __float2half(0.0f);
    }
}

__global__ void multiply(const half* A, const half* B, half* C, int M, int N, int K) {
    __shared__ __align__(32) half a_tile[TILE][PITCH], b_tile[TILE][PITCH];
    __shared__ __align__(32) float c_tile[BLOCK / 32][SIDE * SIDE];
    A += blockIdx.z * M * K;
    B += blockIdx.z * K * N;
    C += blockIdx.z * M * N;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int warp = threadIdx.x / 32, y = warp / 2 * 2 * SIDE, x = warp % 2 * 2 * SIDE;
    wmma::fragment<wmma::accumulator, SIDE, SIDE, SIDE, float> sums[2][2];
#pragma unroll
    for (int n = 0; n < 4; ++n) wmma::fill_fragment(sums[n / 2][n % 2], 0.0f);

    for (int first = 0; first < K; first += TILE) {
        load_tile(a_tile, A, M, K, top, first);
        load_tile(b_tile, B, K, N, first, left);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; k += SIDE) {
            wmma::fragment<wmma::matrix_a, SIDE, SIDE, SIDE, half, wmma::row_major> a[2];
            wmma::fragment<wmma::matrix_b, SIDE, SIDE, SIDE, half, wmma::row_major> b[2];
#pragma unroll
            for (int n = 0; n < 2; ++n) {
                wmma::load_matrix_sync(a[n], &a_tile[y + n * SIDE][k], PITCH);
                wmma::load_matrix_sync(b[n], &b_tile[k][x + n * SIDE], PITCH);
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
            if (i < M && j < N) C[i * N + j] = __float2half(mine[at]);
        }
        __syncwarp();
    }
}

extern "C" void solve(const half* A, const half* B, half* C, int BATCH, int M, int N, int K) {
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE, BATCH);
    multiply<<<grid, BLOCK>>>(A, B, C, M, N, K);
}
