// Both products are tiled, so each loaded value is used for 64 results. The bias is added while a
// score is still in a register, which costs no memory traffic.
#include <cuda_runtime.h>
#include <float.h>
#include <math.h>

constexpr int ROW_THREADS = 128;
constexpr int BLOCK = 256;
constexpr int TILE = 64;

// A row-major matrix whose rows start `pitch` elements apart. It reads as 0 past its edges.
struct Matrix {
    const float* data;
    int rows, cols, pitch;

    __device__ float at(int i, int j) const {
        return i < rows && j < cols ? data[i * pitch + j] : 0.0f;
    }
};

// 64 x 64 elements in shared memory. Both loads use every byte of the sectors that they read, and
// the padding keeps the transposed stores free of bank conflicts.
struct __align__(16) Tile {
    float at[TILE][TILE + 4];

    template <typename Source>
    __device__ void load(Source source, int top, int left) {
#pragma unroll
        for (int pass = 0; pass < TILE / 4; ++pass) {
            int row = 4 * pass + threadIdx.x / TILE, col = threadIdx.x % TILE;
            at[row][col] = source.at(top + row, left + col);
        }
    }

    template <typename Source>
    __device__ void load_transposed(Source source, int top, int left) {
#pragma unroll
        for (int pass = 0; pass < TILE / 4; ++pass) {
            int row = pass / 8 * 32 + threadIdx.x / 8, col = pass % 8 * 8 + threadIdx.x % 8;
            at[col][row] = source.at(top + row, left + col);
        }
    }
};

// Each thread keeps a 4 x 4 patch of a tile of results in registers.
using Patch = float[4][4];
__device__ int patch_row(int r) { return threadIdx.x / 16 * 4 + r; }
__device__ int patch_col(int c) { return threadIdx.x % 16 * 4 + c; }

// Adds a^T b to the patches, between two barriers. Two 16-byte loads feed 16 multiply-adds.
__device__ __forceinline__ void add_product(Patch& sums, const Tile& a, const Tile& b) {
    __syncthreads();
#pragma unroll 16
    for (int k = 0; k < TILE; ++k) {
        float4 a4 = *reinterpret_cast<const float4*>(&a.at[k][patch_row(0)]);
        float4 b4 = *reinterpret_cast<const float4*>(&b.at[k][patch_col(0)]);
        float left[] = {a4.x, a4.y, a4.z, a4.w}, right[] = {b4.x, b4.y, b4.z, b4.w};
        for (int r = 0; r < 4; ++r)
            for (int c = 0; c < 4; ++c) sums[r][c] += left[r] * right[c];
    }
    __syncthreads();
}

// Calls visit(i, j, element) for this thread's elements of the tile at (top, left), if they lie
// within rows x cols.
template <typename Visit>
__device__ __forceinline__ void for_each(Patch& patch, int top, int left, int rows, int cols,
                                         Visit visit) {
#pragma unroll
    for (int r = 0; r < 4; ++r) {
#pragma unroll
        for (int c = 0; c < 4; ++c) {
            int i = top + patch_row(r), j = left + patch_col(c);
            if (i < rows && j < cols) visit(i, j, patch[r][c]);
        }
    }
}

int tiles(int count) { return (count + TILE - 1) / TILE; }

// Adds the tile of A B^T at (top, left) to the patches.
__device__ __forceinline__ void add_dots(Patch& sums, Matrix A, Matrix B, int top, int left,
                                         Tile& a, Tile& b) {
    for (int first = 0; first < A.cols; first += TILE) {
        a.load_transposed(A, top, first);
        b.load_transposed(B, left, first);
        add_product(sums, a, b);
    }
}

// Combines one value from each thread, and gives every thread the result.
template <typename Op>
__device__ float across_block(float mine, Op combine) {
    __shared__ float partial[ROW_THREADS];
    int t = threadIdx.x;
    partial[t] = mine;
    __syncthreads();
    for (int half = ROW_THREADS / 2; half > 0; half /= 2) {
        if (t < half) partial[t] = combine(partial[t], partial[t + half]);
        __syncthreads();
    }
    float result = partial[0];
    __syncthreads();
    return result;
}

__device__ float block_sum(float mine) {
    return across_block(mine, [](float a, float b) { return a + b; });
}

// The block turns `count` scores into weights. Thread t takes scores t, t + ROW_THREADS, and so on.
__device__ void softmax(float* row, int count) {
    float top = -FLT_MAX, total = 0.0f;
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) top = fmaxf(top, row[j]);
    top = across_block(top, [](float a, float b) { return fmaxf(a, b); });
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) total += expf(row[j] - top);
    total = block_sum(total);
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) row[j] = expf(row[j] - top) / total;
    __syncthreads();
}

__global__ void find_scores(Matrix Q, Matrix K, float* scores, float alpha) {
    __shared__ Tile a, b;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    Patch dots = {};
    add_dots(dots, Q, K, top, left, a, b);
    float scale = rsqrtf(Q.cols);
    for_each(dots, top, left, Q.rows, K.rows, [=](int i, int j, float dot) {
        scores[i * K.rows + j] = dot * scale + alpha * (i - j);
    });
}

__global__ void find_weights(float* scores, int N) { softmax(scores + blockIdx.x * N, N); }

__global__ void average_values(Matrix weights, Matrix V, float* output) {
    __shared__ Tile a, b;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    Patch sums = {};
    for (int first = 0; first < V.rows; first += TILE) {
        a.load_transposed(weights, top, first);
        b.load(V, first, left);
        add_product(sums, a, b);
    }
    for_each(sums, top, left, weights.rows, V.cols,
             [=](int i, int c, float sum) { output[i * V.cols + c] = sum; });
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int N,
                      int d, float alpha) {
    float* scores;
    cudaMalloc(&scores, M * N * sizeof(float));
    find_scores<<<dim3(tiles(N), tiles(M)), BLOCK>>>({Q, M, d, d}, {K, N, d, d}, scores, alpha);
    find_weights<<<M, ROW_THREADS>>>(scores, N);
    average_values<<<dim3(tiles(d), tiles(M)), BLOCK>>>({scores, M, N, N}, {V, N, d, d}, output);
    cudaFree(scores);
}
