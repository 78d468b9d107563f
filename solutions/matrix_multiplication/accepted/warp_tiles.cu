// The aim is that nearly every instruction is a multiply-add. There are four steps:
//  - Larger patches. The more of C a thread holds, the more often it uses each value it reads.
//  - 16-byte accesses. One instruction moves four floats. For that, A's tile is stored transposed.
//  - Warp tiles. A warp's lanes form a 4 x 8 grid over a compact part of C. So they read mostly the
//    same values from shared memory, which are broadcast without bank conflicts.
//  - Double buffering. The next tiles are loaded from global memory while the current ones are
//    multiplied, and a step needs one barrier instead of two.
#include <cuda_runtime.h>

constexpr int TILE_ROWS = 128;  // of C, for each block
constexpr int TILE_COLS = 128;
constexpr int DEPTH = 8;        // how much of the shared dimension one step covers
constexpr int PATCH_ROWS = 16;  // of C, for each thread
constexpr int PATCH_COLS = 8;
constexpr int LANE_ROWS = 4;
constexpr int LANE_COLS = 32 / LANE_ROWS;
constexpr int RESIDENT_BLOCKS = 2;  // limits the registers, so that this many blocks fit at once

constexpr int THREADS = TILE_ROWS * TILE_COLS / (PATCH_ROWS * PATCH_COLS);
constexpr int WARPS_ACROSS = TILE_COLS / (LANE_COLS * PATCH_COLS);
constexpr int A_QUADS = TILE_ROWS * DEPTH / 4 / THREADS;  // float4 loads for each thread and step
constexpr int B_QUADS = TILE_COLS * DEPTH / 4 / THREADS;

struct alignas(16) Tiles {
    float a[DEPTH][TILE_ROWS + 4];  // padded, so that the transposing stores spread over the banks
    float b[DEPTH][TILE_COLS];
};

__device__ float4& quad_at(float& first) { return reinterpret_cast<float4&>(first); }

// Four floats of one row. WHOLE means that the tiles divide the matrices exactly, so no bounds
// check is needed and every quad is aligned. Otherwise, elements outside the matrix read as zero.
template <bool WHOLE>
__device__ float4 load_quad(const float* matrix, int row, int col, int rows, int cols) {
    const float* first = matrix + row * cols + col;
    if (WHOLE) return *reinterpret_cast<const float4*>(first);
    auto at = [&](int i) { return row < rows && col + i < cols ? first[i] : 0.0f; };
    return make_float4(at(0), at(1), at(2), at(3));
}

template <bool WHOLE>
__device__ void store_quad(float* matrix, int row, int col, int rows, int cols, const float* v) {
    float* first = matrix + row * cols + col;
    if (WHOLE) {
        quad_at(*first) = make_float4(v[0], v[1], v[2], v[3]);
    } else {
        for (int i = 0; i < 4; ++i) {
            if (row < rows && col + i < cols) first[i] = v[i];
        }
    }
}

template <bool WHOLE>
__global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    multiply(const float* __restrict__ A, const float* __restrict__ B, float* __restrict__ C, int M,
             int N, int K) {
    __shared__ Tiles buffers[2];
    const int top = blockIdx.y * TILE_ROWS, left = blockIdx.x * TILE_COLS;
    const unsigned t = threadIdx.x, warp = t / 32, lane = t % 32;
    // A patch is made of 4 x 4 squares, with other lanes' squares in between. Find its first one.
    const int y = warp / WARPS_ACROSS * LANE_ROWS * PATCH_ROWS + lane / LANE_COLS * 4;
    const int x = warp % WARPS_ACROSS * LANE_COLS * PATCH_COLS + lane % LANE_COLS * 4;

    float sums[PATCH_ROWS][PATCH_COLS] = {};
    float4 next_a[A_QUADS], next_b[B_QUADS];
    alignas(16) float a[2][PATCH_ROWS], b[2][PATCH_COLS];  // operands are double-buffered as well

    auto fetch = [&](int start) {
#pragma unroll
        for (int q = 0; q < A_QUADS; ++q) {
            unsigned i = 4 * (q * THREADS + t);
            next_a[q] = load_quad<WHOLE>(A, top + i / DEPTH, start + i % DEPTH, M, N);
        }
#pragma unroll
        for (int q = 0; q < B_QUADS; ++q) {
            unsigned i = 4 * (q * THREADS + t);
            next_b[q] = load_quad<WHOLE>(B, start + i / TILE_COLS, left + i % TILE_COLS, N, K);
        }
    };
    auto publish = [&](Tiles& tiles) {
#pragma unroll
        for (int q = 0; q < A_QUADS; ++q) {
            unsigned i = 4 * (q * THREADS + t), row = i / DEPTH, n = i % DEPTH;
            tiles.a[n][row] = next_a[q].x;
            tiles.a[n + 1][row] = next_a[q].y;
            tiles.a[n + 2][row] = next_a[q].z;
            tiles.a[n + 3][row] = next_a[q].w;
        }
#pragma unroll
        for (int q = 0; q < B_QUADS; ++q) {
            unsigned i = 4 * (q * THREADS + t);
            quad_at(tiles.b[i / TILE_COLS][i % TILE_COLS]) = next_b[q];
        }
        __syncthreads();
    };
    auto read_operands = [&](Tiles& tiles, int n) {
#pragma unroll
        for (int i = 0; i < PATCH_ROWS; i += 4)
            quad_at(a[n % 2][i]) = quad_at(tiles.a[n][y + i * LANE_ROWS]);
#pragma unroll
        for (int j = 0; j < PATCH_COLS; j += 4)
            quad_at(b[n % 2][j]) = quad_at(tiles.b[n][x + j * LANE_COLS]);
    };

    fetch(0);
    publish(buffers[0]);
    read_operands(buffers[0], 0);
    for (int start = 0, present = 0; start < N; start += DEPTH, present ^= 1) {
        // The last step fetches the first tiles again and drops them, which saves two branches.
        fetch(start + DEPTH < N ? start + DEPTH : 0);
#pragma unroll
        for (int n = 0; n < DEPTH; ++n) {
            if (n + 1 < DEPTH) {
                read_operands(buffers[present], n + 1);
            } else {
                publish(buffers[present ^ 1]);
                read_operands(buffers[present ^ 1], 0);
            }
#pragma unroll
            for (int i = 0; i < PATCH_ROWS; ++i) {
#pragma unroll
                for (int j = 0; j < PATCH_COLS; ++j) sums[i][j] += a[n % 2][i] * b[n % 2][j];
            }
        }
    }

#pragma unroll
    for (int i = 0; i < PATCH_ROWS; ++i) {
        int row = top + y + i / 4 * 4 * LANE_ROWS + i % 4;
#pragma unroll
        for (int j = 0; j < PATCH_COLS; j += 4)
            store_quad<WHOLE>(C, row, left + x + j * LANE_COLS, M, K, &sums[i][j]);
    }
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    dim3 grid((K + TILE_COLS - 1) / TILE_COLS, (M + TILE_ROWS - 1) / TILE_ROWS);
    if (M % TILE_ROWS == 0 && N % DEPTH == 0 && K % TILE_COLS == 0) {
        multiply<true><<<grid, THREADS>>>(A, B, C, M, N, K);
    } else {
        multiply<false><<<grid, THREADS>>>(A, B, C, M, N, K);
    }
}
