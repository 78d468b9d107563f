// A matrix product on the tensor cores, with a row for each output pixel and a column for each
// filter. The matrix of windows is never stored. A thread works out which pixel and channels its
// part of the shared tile stands for, and loads them from the image.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

constexpr int THREADS = 128;
constexpr int TILE = 64;          // pixels and filters, for each block
constexpr int DEPTH = 32;         // how much of a window one step covers
constexpr int PITCH = DEPTH + 8;  // the padding puts neighbouring rows in different banks
constexpr int SIDE = 16;          // of a fragment
constexpr int CHUNK = 8;          // values in one 16-byte load

struct Shape {
    int N, H, W, C, K, R, stride, padding, P, Q;
};

// Eight values of a pixel's window, from position `at` on. C is a multiple of 8, so they are
// channels of one input pixel.
__device__ uint4 window_chunk(const half* input, const Shape& s, int pixel, int at) {
    const int n = pixel / (s.P * s.Q), p = pixel / s.Q % s.P, q = pixel % s.Q;
    const int i = at / s.C / s.R, j = at / s.C % s.R, c = at % s.C;
    const int h = p * s.stride - s.padding + i, w = q * s.stride - s.padding + j;
    if (n >= s.N || i >= s.R || h < 0 || h >= s.H || w < 0 || w >= s.W) return {};
    return *reinterpret_cast<const uint4*>(&input[((n * s.H + h) * s.W + w) * s.C + c]);
}

__device__ uint4 filter_chunk(const half* weight, int K, int length, int k, int at) {
    if (k >= K || at >= length) return {};
    return *reinterpret_cast<const uint4*>(&weight[k * length + at]);
}

__global__ void convolve(const half* input, const half* weight, half* output, Shape s) {
    __shared__ __align__(32) half a_tile[TILE][PITCH], b_tile[TILE][PITCH];
    __shared__ __align__(32) float c_tile[THREADS / 32][SIDE * SIDE];
    const int top = blockIdx.x * TILE, left = blockIdx.y * TILE, length = s.R * s.R * s.C;
    const int warp = threadIdx.x / 32, y = warp / 2 * 2 * SIDE, x = warp % 2 * 2 * SIDE;
    wmma::fragment<wmma::accumulator, SIDE, SIDE, SIDE, float> sums[2][2];
#pragma unroll
    for (int n = 0; n < 4; ++n) wmma::fill_fragment(sums[n / 2][n % 2], 0.0f);

    for (int first = 0; first < length; first += DEPTH) {
#pragma unroll
        for (int pass = 0; pass < TILE * DEPTH / CHUNK / THREADS; ++pass) {
            const unsigned at = (pass * THREADS + threadIdx.x) * CHUNK;
            const int row = at / DEPTH, col = at % DEPTH;
            *reinterpret_cast<uint4*>(&a_tile[row][col]) =
                window_chunk(input, s, top + row, first + col);
            *reinterpret_cast<uint4*>(&b_tile[row][col]) =
                filter_chunk(weight, s.K, length, left + row, first + col);
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; k += SIDE) {
            wmma::fragment<wmma::matrix_a, SIDE, SIDE, SIDE, half, wmma::row_major> a[2];
            wmma::fragment<wmma::matrix_b, SIDE, SIDE, SIDE, half, wmma::col_major> b[2];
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
            int pixel = top + y + n / 2 * SIDE + at / SIDE, k = left + x + n % 2 * SIDE + at % SIDE;
            if (pixel < s.N * s.P * s.Q && k < s.K)
                output[pixel * s.K + k] = __float2half(mine[at]);
        }
        __syncwarp();
    }
}

extern "C" void solve(const half* input, const half* weight, half* output, int N, int H, int W,
                      int C, int K, int R, int stride, int padding) {
    const int P = (H + 2 * padding - R) / stride + 1, Q = (W + 2 * padding - R) / stride + 1;
    dim3 grid((N * P * Q + TILE - 1) / TILE, (K + TILE - 1) / TILE);
    convolve<<<grid, THREADS>>>(input, weight, output, {N, H, W, C, K, R, stride, padding, P, Q});
}
