// Two sets of tiles take turns. While the block multiplies one, asynchronous copies fill the other,
// so the wait for global memory is hidden behind the arithmetic.
#include <cuda_pipeline.h>
#include <cuda_runtime.h>

constexpr int TILE_ROWS = 64;  // of C, for each block
constexpr int TILE_COLS = 128;
constexpr int DEPTH = 16;      // how much of K one step covers
constexpr int PATCH_ROWS = 8;  // of C, for each thread
constexpr int PATCH_QUADS = 2;
constexpr int ACROSS = TILE_COLS / 4 / PATCH_QUADS;  // threads along a row of the tile
constexpr int DOWN = TILE_ROWS / PATCH_ROWS;
constexpr int THREADS = ACROSS * DOWN;

struct Tiles {
    float4 a[TILE_ROWS][DEPTH / 4], b[DEPTH][TILE_COLS / 4];
};

// N and K are multiples of 4, so a float4 lies either inside the matrix or outside it.
template <int ROWS, int QUADS>
__device__ void copy_tile(float4 (&tile)[ROWS][QUADS], const float* matrix, int rows, int cols,
                          int top, int left) {
#pragma unroll
    for (int pass = 0; pass < ROWS * QUADS / THREADS; ++pass) {
        const int row = pass * (THREADS / QUADS) + threadIdx.x / QUADS, quad = threadIdx.x % QUADS;
        const bool inside = top + row < rows && left + 4 * quad < cols;
        const float* from = &matrix[(top + row) * cols + left + 4 * quad];
        if (inside) {
            __pipeline_memcpy_async(&tile[row][quad], from, sizeof(float4));
        } else {
            tile[row][quad] = {};
        }
    }
}

__device__ void add_product(float4& sum, float a, float4 b) {
    sum = {sum.x + a * b.x, sum.y + a * b.y, sum.z + a * b.z, sum.w + a * b.w};
}

// A thread's rows are DOWN apart and its quads ACROSS apart, so a warp reads neighbouring quads.
__device__ void multiply(float4 (&sums)[PATCH_ROWS][PATCH_QUADS], const Tiles& tiles, int y,
                         int x) {
#pragma unroll
    for (int k = 0; k < DEPTH; k += 4) {
        float4 a[PATCH_ROWS];
#pragma unroll
        for (int i = 0; i < PATCH_ROWS; ++i) a[i] = tiles.a[y + i * DOWN][k / 4];
#pragma unroll
        for (int n = 0; n < 4; ++n) {
#pragma unroll
            for (int j = 0; j < PATCH_QUADS; ++j) {
                const float4 b = tiles.b[k + n][x + j * ACROSS];
#pragma unroll
                for (int i = 0; i < PATCH_ROWS; ++i) {
                    const float four[] = {a[i].x, a[i].y, a[i].z, a[i].w};
                    add_product(sums[i][j], four[n], b);
                }
            }
        }
    }
}

__global__ void __launch_bounds__(THREADS)
    gemm(const float* A, const float* B, float* C, int M, int N, int K) {
    const int top = blockIdx.y * TILE_ROWS, left = blockIdx.x * TILE_COLS;
    const int y = threadIdx.x / ACROSS, x = threadIdx.x % ACROSS;
    float4 sums[PATCH_ROWS][PATCH_QUADS] = {};

    __shared__ Tiles buffers[2];
    auto fetch = [&](Tiles& tiles, int first) {
        copy_tile(tiles.a, A, M, K, top, first);
        copy_tile(tiles.b, B, K, N, first, left);
        __pipeline_commit();
    };
    fetch(buffers[0], 0);
    for (int first = 0, present = 0; first < K; first += DEPTH, present ^= 1) {
        // A thread waits only for its own copies. After the barrier everyone's have arrived, and
        // everyone is done with the other buffer.
        __pipeline_wait_prior(0);
        __syncthreads();
        if (first + DEPTH < K) fetch(buffers[present ^ 1], first + DEPTH);
        multiply(sums, buffers[present], y, x);
    }

#pragma unroll
    for (int i = 0; i < PATCH_ROWS; ++i) {
#pragma unroll
        for (int j = 0; j < PATCH_QUADS; ++j) {
            const int row = top + y + i * DOWN, col = left + 4 * (x + j * ACROSS);
            if (row < M && col < N) *reinterpret_cast<float4*>(&C[row * N + col]) = sums[i][j];
        }
    }
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    dim3 grid((N + TILE_COLS - 1) / TILE_COLS, (M + TILE_ROWS - 1) / TILE_ROWS);
    gemm<<<grid, THREADS>>>(A, B, C, M, N, K);
}
