// All five products are tiled, so each loaded value is used for 64 results. The last three have few
// tiles each, so they share one grid to keep the GPU busy.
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

// C = scale * A B^T
__global__ void find_dots(Matrix A, Matrix B, float* C, float scale) {
    __shared__ Tile a, b;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    Patch dots = {};
    add_dots(dots, A, B, top, left, a, b);
    for_each(dots, top, left, A.rows, B.rows,
             [=](int i, int j, float dot) { C[i * B.rows + j] = dot * scale; });
}

// Turns a row of scores into P, and the same row of dP into dS.
__global__ void through_softmax(float* P, float* dS, int N, float scale) {
    P += blockIdx.x * N;
    dS += blockIdx.x * N;
    softmax(P, N);
    float mean = 0.0f;
    for (int j = threadIdx.x; j < N; j += ROW_THREADS) mean += P[j] * dS[j];
    mean = block_sum(mean);
    for (int j = threadIdx.x; j < N; j += ROW_THREADS) dS[j] = P[j] * (dS[j] - mean) * scale;
}

// C = A B, or C = A^T B if `transposed`.
struct Product {
    Matrix A, B;
    float* C;
    bool transposed;
};

__global__ void find_gradients(Product first, Product second, Product third) {
    __shared__ Tile a, b;
    Product p = blockIdx.z == 0 ? first : blockIdx.z == 1 ? second : third;
    int top = blockIdx.x * TILE, left = blockIdx.y * TILE, d = p.B.cols;
    int rows = p.transposed ? p.A.cols : p.A.rows;
    if (top >= rows) return;
    Patch sums = {};
    for (int k = 0; k < p.B.rows; k += TILE) {
        if (p.transposed)
            a.load(p.A, k, top);
        else
            a.load_transposed(p.A, top, k);
        b.load(p.B, k, left);
        add_product(sums, a, b);
    }
    for_each(sums, top, left, rows, d, [=](int i, int c, float sum) { p.C[i * d + c] = sum; });
}

extern "C" void solve(const float* Q, const float* K, const float* V, const float* dO, float* dQ,
                      float* dK, float* dV, int M, int N, int d) {
    float *P, scale = 1.0f / sqrtf(d);
    cudaMalloc(&P, 2 * M * N * sizeof(float));
    float* dS = P + M * N;
    Matrix q{Q, M, d, d}, k{K, N, d, d}, v{V, N, d, d}, d_o{dO, M, d, d};
    Matrix p{P, M, N, N}, d_s{dS, M, N, N};
    find_dots<<<dim3(tiles(N), tiles(M)), BLOCK>>>(q, k, P, scale);
    find_dots<<<dim3(tiles(N), tiles(M)), BLOCK>>>(d_o, v, dS, 1.0f);
    through_softmax<<<M, ROW_THREADS>>>(P, dS, N, scale);
    find_gradients<<<dim3(tiles(M > N ? M : N), tiles(d), 3), BLOCK>>>(
        {d_s, q, dK, true}, {p, d_o, dV, true}, {d_s, k, dQ, false});
    cudaFree(P);
}
