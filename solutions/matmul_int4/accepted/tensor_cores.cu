// The weights are unpacked to half on their way to shared memory, eight at a time. Four warps then
// share a 64 x 64 tile of y, and each multiplies 2 x 2 fragments on the tensor cores.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <mma.h>
#include <stdint.h>

namespace wmma = nvcuda::wmma;

constexpr int BLOCK = 128;
constexpr int TILE = 64;
constexpr int PITCH = TILE + 8;  // the padding puts neighbouring rows in different banks
constexpr int SIDE = 16;         // of a fragment
constexpr int VECTOR = 8;        // halves in one 16-byte access

struct __align__(16) Vector {
    half2 pairs[VECTOR / 2];
};

// The half 1024 + n has the bits 0x6400 | n. So this gives both weights with no conversion.
__device__ half2 unpack(unsigned byte, half scale) {
    half2 shifted = __halves2half2(__ushort_as_half(0x6400 | (byte >> 4 & 15)),
                                   __ushort_as_half(0x6400 | (byte & 15)));
    return __hmul2(__hsub2(shifted, __float2half2_rn(1024 + 8)), __half2half2(scale));
}

__global__ void multiply(const half* x, const uint8_t* w_q, const half* scales, half* y, int M,
                         int N, int K, int group_bits) {
    __shared__ __align__(32) half x_tile[TILE][PITCH], w_tile[TILE][PITCH];
    __shared__ __align__(32) float y_tile[BLOCK / 32][SIDE * SIDE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int warp = threadIdx.x / 32, row = warp / 2 * 2 * SIDE, col = warp % 2 * 2 * SIDE;
    wmma::fragment<wmma::accumulator, SIDE, SIDE, SIDE, float> sums[2][2];
#pragma unroll
    for (int n = 0; n < 4; ++n) wmma::fill_fragment(sums[n / 2][n % 2], 0.0f);

    // With groups of 8 or more, every row is aligned, and 8 weights share one scale.
    bool is_whole = group_bits >= 3 && top + TILE <= M && left + TILE <= N;
    for (int first = 0; first < K; first += TILE) {
        if (is_whole && first + TILE <= K) {
#pragma unroll
            for (int pass = 0; pass < TILE * TILE / VECTOR / BLOCK; ++pass) {
                unsigned at = (pass * BLOCK + threadIdx.x) * VECTOR, i = at / TILE, j = at % TILE;
                *reinterpret_cast<uint4*>(&x_tile[i][j]) =
                    *reinterpret_cast<const uint4*>(&x[(top + i) * K + first + j]);
                unsigned index = (left + i) * K + first + j;  // of the first weight
                unsigned word = *reinterpret_cast<const unsigned*>(&w_q[index / 2]);
                half scale = scales[index >> group_bits];
                Vector weights;
                for (int n = 0; n < 4; ++n) weights.pairs[n] = unpack(word >> 8 * n, scale);
                *reinterpret_cast<uint4*>(&w_tile[i][j]) = *reinterpret_cast<uint4*>(&weights);
            }
        } else {
            for (int at = 2 * threadIdx.x; at < TILE * TILE; at += 2 * BLOCK) {
                int i = at / TILE, j = at % TILE, k = first + j, index = (left + i) * K + k;
                half2 inputs = __float2half2_rn(0.0f), weights = inputs;
                if (top + i < M && k < K)
                    inputs = *reinterpret_cast<const half2*>(&x[(top + i) * K + k]);
                if (left + i < N && k < K)
                    weights = unpack(w_q[index / 2], scales[index >> group_bits]);
                *reinterpret_cast<half2*>(&x_tile[i][j]) = inputs;
                *reinterpret_cast<half2*>(&w_tile[i][j]) = weights;
            }
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; k += SIDE) {
            wmma::fragment<wmma::matrix_a, SIDE, SIDE, SIDE, half, wmma::row_major> a[2];
            wmma::fragment<wmma::matrix_b, SIDE, SIDE, SIDE, half, wmma::col_major> b[2];
#pragma unroll
            for (int n = 0; n < 2; ++n) {
                wmma::load_matrix_sync(a[n], &x_tile[row + n * SIDE][k], PITCH);
                wmma::load_matrix_sync(b[n], &w_tile[col + n * SIDE][k], PITCH);
            }
#pragma unroll
            for (int n = 0; n < 4; ++n)
                wmma::mma_sync(sums[n / 2][n % 2], a[n / 2], b[n % 2], sums[n / 2][n % 2]);
        }
        __syncthreads();
    }

    // It is unspecified which lane holds which element of a fragment, so store it to memory first.
    float* mine = y_tile[warp];
#pragma unroll
    for (int n = 0; n < 4; ++n) {
        wmma::store_matrix_sync(mine, sums[n / 2][n % 2], SIDE, wmma::mem_row_major);
        __syncwarp();
        for (int at = threadIdx.x % 32; at < SIDE * SIDE; at += 32) {
            int i = top + row + n / 2 * SIDE + at / SIDE, j = left + col + n % 2 * SIDE + at % SIDE;
            if (i < M && j < N) y[i * N + j] = __float2half(mine[at]);
        }
        __syncwarp();
    }
}

extern "C" void solve(const half* x, const uint8_t* w_q, const half* scales, half* y, int M, int N,
                      int K, int group_size) {
    int group_bits = 0;  // a shift is much cheaper than a division
    while (1 << group_bits < group_size) ++group_bits;
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    multiply<<<grid, BLOCK>>>(x, w_q, scales, y, M, N, K, group_bits);
}
