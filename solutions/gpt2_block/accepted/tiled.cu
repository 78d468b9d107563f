// The products and the attention are tiled, so each loaded value is used for 64 results. A product
// applies its bias, GELU and residual while its sums are still in registers.
#include <cuda_runtime.h>
#include <float.h>
#include <math.h>

constexpr int ROW_THREADS = 128;
constexpr int WIDTH = 768;
constexpr int QKV = 3 * WIDTH;
constexpr int HEAD = 64;
constexpr int HIDDEN = 3072;

// A depth x cols matrix, and its bias.
struct Layer {
    const float *W, *bias;
    int depth, cols;
};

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

// A block for each row. The shifts follow the gains.
__global__ void layer_norm(const float* input, const float* gain, float* output) {
    input += blockIdx.x * WIDTH;
    output += blockIdx.x * WIDTH;
    float sum = 0.0f, squares = 0.0f;
    for (int c = threadIdx.x; c < WIDTH; c += ROW_THREADS) sum += input[c];
    float mean = block_sum(sum) / WIDTH;
    for (int c = threadIdx.x; c < WIDTH; c += ROW_THREADS)
        squares += (input[c] - mean) * (input[c] - mean);
    float factor = rsqrtf(block_sum(squares) / WIDTH + 1e-5f);
    for (int c = threadIdx.x; c < WIDTH; c += ROW_THREADS)
        output[c] = (input[c] - mean) * factor * gain[c] + gain[WIDTH + c];
}

__device__ float gelu(float x) {
    return 0.5f * x * (1.0f + tanhf(0.7978845608f * (x + 0.044715f * x * x * x)));
}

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

    // Takes in the 64 keys from `first_key` on.
    __device__ __forceinline__ void add_keys(int first_key) {
        __shared__ Tile a, b;
        Patch scores = {};
        add_dots(scores, Q, K, first_query, first_key, a, b);
        float scale = rsqrtf(Q.cols);
#pragma unroll
        for (int r = 0; r < 4; ++r) {
            float old = top[r];
            for (int c = 0; c < 4; ++c) {
                scores[r][c] = first_key + patch_col(c) < K.rows ? scores[r][c] * scale : -INFINITY;
                top[r] = fmaxf(top[r], scores[r][c]);
            }
            for (int reach = 8; reach > 0; reach /= 2)  // 16 neighbouring lanes share a row
                top[r] = fmaxf(top[r], __shfl_xor_sync(~0u, top[r], reach));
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

// output = input W + bias, then GELU if asked, then plus `residual` if there is one.
template <bool GELU>
__global__ void linear(const float* input, Layer layer, const float* residual, float* output,
                       int rows) {
    __shared__ Tile a, b;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE, depth = layer.depth, cols = layer.cols;
    Patch sums = {};
    for (int first = 0; first < depth; first += TILE) {
        a.load_transposed(Matrix{input, rows, depth, depth}, top, first);
        b.load(Matrix{layer.W, depth, cols, cols}, first, left);
        add_product(sums, a, b);
    }
    for_each(sums, top, left, rows, cols, [=](int i, int j, float sum) {
        sum += layer.bias[j];
        if (GELU) sum = gelu(sum);
        output[i * cols + j] = residual ? residual[i * cols + j] + sum : sum;
    });
}

template <bool GELU>
void apply(const float* input, Layer layer, const float* residual, float* output, int rows) {
    linear<GELU>
        <<<dim3(tiles(layer.cols), tiles(rows)), BLOCK>>>(input, layer, residual, output, rows);
}

// A block for each tile of queries and each head. The heads are read in place.
__global__ void attend(const float* qkv, float* output, int seq_len) {
    int head = blockIdx.y * HEAD, first_query = blockIdx.x * TILE;
    auto part = [=](int n) { return Matrix{qkv + n * WIDTH + head, seq_len, HEAD, QKV}; };
    Attention<1> rows{part(0), part(1), part(2), first_query};
    for (int first = 0; first < seq_len; first += TILE) rows.add_keys(first);
    rows.store(output + head, WIDTH);
}

extern "C" void solve(const float* x, float* output, const float* weights, int seq_len) {
    auto take = [&](int count) { return (weights += count) - count; };
    auto layer = [&](int depth, int cols) {
        return Layer{take(depth * cols), take(cols), depth, cols};
    };
    const float* norm1 = take(2 * WIDTH);
    Layer to_qkv = layer(WIDTH, QKV), from_heads = layer(WIDTH, WIDTH);
    const float* norm2 = take(2 * WIDTH);
    Layer up = layer(WIDTH, HIDDEN), down = layer(HIDDEN, WIDTH);

    // `narrow` and `wide` each hold one result after another.
    float* y;
    cudaMalloc(&y, seq_len * (2 * WIDTH + HIDDEN) * sizeof(float));
    float *narrow = y + seq_len * WIDTH, *wide = narrow + seq_len * WIDTH;

    layer_norm<<<seq_len, ROW_THREADS>>>(x, norm1, narrow);
    apply<false>(narrow, to_qkv, nullptr, wide, seq_len);
    attend<<<dim3(tiles(seq_len), WIDTH / HEAD), BLOCK>>>(wide, narrow, seq_len);
    apply<false>(narrow, from_heads, x, y, seq_len);

    layer_norm<<<seq_len, ROW_THREADS>>>(y, norm2, narrow);
    apply<true>(narrow, up, nullptr, wide, seq_len);
    apply<false>(wide, down, y, output, seq_len);
    cudaFree(y);
}
