// A block takes 64 queries, so each key and value that it loads is used 64 times. It stops at the
// diagonal, and the weights never leave the block.
#include <cuda_runtime.h>
#include <math.h>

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

// Writes the patches to a tile, transposed, so that they can be the left side of a product.
__device__ __forceinline__ void put_transposed(Tile& tile, const Patch& patch) {
#pragma unroll
    for (int c = 0; c < 4; ++c)
        *reinterpret_cast<float4*>(&tile.at[patch_col(c)][patch_row(0)]) = {
            patch[0][c], patch[1][c], patch[2][c], patch[3][c]};
}

// The outputs are SLABS tiles wide, and stay in registers.
template <int SLABS>
__global__ void attend(Matrix Q, Matrix K, Matrix V, float* output, float log2_gamma) {
    __shared__ Tile a, b;
    int top = blockIdx.x * TILE;
    float scale = rsqrtf(Q.cols);
    Patch sums[SLABS] = {};
    for (int first = 0; first <= top; first += TILE) {
        Patch weights = {};
        add_dots(weights, Q, K, top, first, a, b);
        for_each(weights, top, first, Q.rows, K.rows, [=](int n, int m, float& weight) {
            weight *= m <= n ? exp2f((n - m) * log2_gamma) : 0.0f;
        });
        put_transposed(a, weights);
#pragma unroll
        for (int s = 0; s < SLABS; ++s) {
            b.load(V, first, s * TILE);
            add_product(sums[s], a, b);
        }
    }
#pragma unroll
    for (int s = 0; s < SLABS; ++s)
        for_each(sums[s], top, s * TILE, Q.rows, V.cols,
                 [=](int n, int c, float sum) { output[n * V.cols + c] = sum * scale; });
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int seq_len,
                      int d_model, float gamma) {
    auto matrix = [=](const float* data) { return Matrix{data, seq_len, d_model, d_model}; };
    auto kernel = d_model <= TILE ? attend<1> : d_model <= 2 * TILE ? attend<2> : attend<4>;
    kernel<<<tiles(seq_len), BLOCK>>>(matrix(Q), matrix(K), matrix(V), output, log2f(gamma));
}
