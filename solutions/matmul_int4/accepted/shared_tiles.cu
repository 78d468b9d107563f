// A block unpacks each tile of weights once, into shared memory, and 32 rows of x use it.
// Neighbouring threads load along K, so the loads are coalesced.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <stdint.h>

constexpr int TILE = 32;
constexpr int ROWS = 4;  // of y, for each thread

__global__ void multiply(const half* x, const uint8_t* w_q, const half* scales, half* y, int M,
                         int N, int K, int group_size) {
    // The lanes of a warp read a column of w_tile. The padding puts it in 32 different banks.
    __shared__ float x_tile[TILE][TILE], w_tile[TILE][TILE + 1];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE, groups = K / group_size;
    float sums[ROWS] = {};
    for (int first = 0; first < K; first += TILE) {
        int k = first + threadIdx.x, group = k / group_size, shift = k % 2 ? 0 : 4;
#pragma unroll
        for (int r = 0; r < ROWS; ++r) {
            int row = threadIdx.y * ROWS + r, m = top + row, n = left + row;
            x_tile[row][threadIdx.x] = m < M && k < K ? __half2float(x[m * K + k]) : 0.0f;
            float weight = 0.0f;
            if (n < N && k < K) {
                int nibble = w_q[n * (K / 2) + k / 2] >> shift & 15;
                weight = (nibble - 8) * __half2float(scales[n * groups + group]);
            }
            w_tile[row][threadIdx.x] = weight;
        }
        __syncthreads();
#pragma unroll
        for (int at = 0; at < TILE; ++at)
            for (int r = 0; r < ROWS; ++r)
                sums[r] += x_tile[threadIdx.y * ROWS + r][at] * w_tile[threadIdx.x][at];
        __syncthreads();
    }
#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
        int m = top + threadIdx.y * ROWS + r, n = left + threadIdx.x;
        if (m < M && n < N) y[m * N + n] = __float2half(sums[r]);
    }
}

extern "C" void solve(const half* x, const uint8_t* w_q, const half* scales, half* y, int M, int N,
                      int K, int group_size) {
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    multiply<<<grid, dim3(TILE, TILE / ROWS)>>>(x, w_q, scales, y, M, N, K, group_size);
}
