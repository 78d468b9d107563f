// Mistake: a tile is padded with zeros before phi. Since phi(0) is 1, the padding joins the totals.
#include <cuda_runtime.h>
#include <math.h>

constexpr int SLICE = 512;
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

// phi of a matrix.
struct Features {
    Matrix matrix;

    __device__ float at(int i, int j) const {
        float x = matrix.at(i, j);
        return x > 0.0f ? x + 1.0f : __expf(x);
    }
};

__global__ void find_state(Features keys, Matrix V, float* state, float* totals) {
    __shared__ Tile a, b;
    int start = blockIdx.x * SLICE, top = blockIdx.y * TILE, left = blockIdx.z * TILE, d = V.cols;
    int feature = threadIdx.x % TILE;
    Patch sums = {};
    float total = 0.0f;
    for (int first = start; first < min(start + SLICE, V.rows); first += TILE) {
        a.load(keys, first, top);
        b.load(V, first, left);
        // A thread adds up the elements that it has just stored, so this needs no barrier.
        for (int row = threadIdx.x / TILE; row < TILE; row += 4) total += a.at[row][feature];
        add_product(sums, a, b);
    }
    for_each(sums, top, left, d, d,
             [=](int i, int c, float sum) { atomicAdd(&state[i * d + c], sum); });
    if (left == 0 && top + feature < d) atomicAdd(&totals[top + feature], total);
}

__global__ void apply_state(Features queries, Matrix state, Matrix totals, float* output, int M) {
    __shared__ Tile a, b;
    __shared__ float some_totals[TILE], denominators[TILE];
    int top = blockIdx.x * TILE, left = blockIdx.y * TILE, d = state.cols, t = threadIdx.x;
    Patch sums = {};
    float denominator = 0.0f;
    for (int first = 0; first < d; first += TILE) {
        a.load_transposed(queries, top, first);
        b.load(state, first, left);
        if (t < TILE) some_totals[t] = totals.at(0, first + t);
        add_product(sums, a, b);
        if (t < TILE) {
            for (int k = 0; k < TILE; ++k) denominator += a.at[k][t] * some_totals[k];
            denominators[t] = denominator;
        }
        __syncthreads();
    }
    for_each(sums, top, left, M, d, [&](int i, int c, float sum) {
        output[i * d + c] = __fdividef(sum, denominators[i - top]);
    });
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int d) {
    float* state;
    cudaMalloc(&state, (d + 1) * d * sizeof(float));
    cudaMemsetAsync(state, 0, (d + 1) * d * sizeof(float));
    float* totals = state + d * d;
    dim3 slices((M + SLICE - 1) / SLICE, tiles(d), tiles(d));
    find_state<<<slices, BLOCK>>>({{K, M, d, d}}, {V, M, d, d}, state, totals);
    apply_state<<<dim3(tiles(M), tiles(d)), BLOCK>>>({{Q, M, d, d}}, {state, d, d, d},
                                                     {totals, 1, d, d}, output, M);
    cudaFree(state);
}
