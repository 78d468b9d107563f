// A block takes 64 queries, so each key and value that it loads is used 64 times. It visits the
// first tile of keys, which holds the sinks, and then jumps to the tiles that its windows touch.
#include <cuda_runtime.h>
#include <float.h>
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

// The online softmax of 64 queries. Their outputs are SLABS tiles wide, and stay in registers.
template <int SLABS>
struct Attention {
    Matrix Q, K, V;
    int first_query;
    float top[4] = {-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX}, total[4] = {};
    Patch sums[SLABS] = {};

    // Takes in the 64 keys from `first_key` on. Query i uses key j only if sees(i, j).
    template <typename Mask>
    __device__ __forceinline__ void add_keys(int first_key, Mask sees) {
        __shared__ Tile a, b;
        Patch scores = {};
        add_dots(scores, Q, K, first_query, first_key, a, b);
        float scale = rsqrtf(Q.cols);
#pragma unroll
        for (int r = 0; r < 4; ++r) {
            float old = top[r];
            for (int c = 0; c < 4; ++c) {
                int i = first_query + patch_row(r), j = first_key + patch_col(c);
                scores[r][c] = j < K.rows && sees(i, j) ? scores[r][c] * scale : -INFINITY;
                top[r] = fmaxf(top[r], scores[r][c]);
            }
            for (int reach = 8; reach > 0; reach /= 2)  // 16 neighbouring lanes share a row
                top[r] = fmaxf(top[r], __shfl_xor_sync(~0u, top[r], reach));
            // `top` starts finite, so this is not NaN for a row that has seen no key yet.
            float shrink = __expf(old - top[r]);
            total[r] *= shrink;
            for (int c = 0; c < 4; ++c) {
                scores[r][c] = __expf(scores[r][c] - top[r]);
                total[r] += scores[r][c];
                for (int s = 0; s < SLABS; ++s) sums[s][r][c] *= shrink;
            }
        }
        put_transposed(a, scores);
#pragma unroll
        for (int s = 0; s < SLABS; ++s) {
            b.load(V, first_key, s * TILE);
            add_product(sums[s], a, b);
        }
    }

    __device__ __forceinline__ void store(float* output, int pitch) {
#pragma unroll
        for (int r = 0; r < 4; ++r) {
            for (int reach = 8; reach > 0; reach /= 2)
                total[r] += __shfl_xor_sync(~0u, total[r], reach);
            float share = 1.0f / total[r];
            for (int s = 0; s < SLABS; ++s)
                for (int c = 0; c < 4; ++c) sums[s][r][c] *= share;
        }
#pragma unroll
        for (int s = 0; s < SLABS; ++s)
            for_each(sums[s], first_query, s * TILE, Q.rows, V.cols,
                     [=](int i, int c, float value) { output[i * pitch + c] = value; });
    }
};

template <int SLABS>
__global__ void attend(Matrix Q, Matrix K, Matrix V, float* output, int num_sinks,
                       int window_size) {
    int first_query = blockIdx.x * TILE;
    int window_tile = max(0, first_query - window_size + 1) / TILE * TILE;
    auto sees = [=](int i, int j) { return j <= i && (j < num_sinks || i - j < window_size); };
    Attention<SLABS> rows{Q, K, V, first_query};
    for (int first = 0; first <= first_query; first = max(first + TILE, window_tile))
        rows.add_keys(first, sees);
    rows.store(output, V.cols);
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int d,
                      int num_sinks, int window_size) {
    auto kernel = d <= TILE ? attend<1> : attend<2>;
    kernel<<<tiles(M), BLOCK>>>({Q, M, d, d}, {K, M, d, d}, {V, M, d, d}, output, num_sinks,
                                window_size);
}
