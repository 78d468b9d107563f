// The products and the attention are tiled, so each loaded value is used for 64 results, and global
// memory is always read along its rows.
#include <cuda_runtime.h>
#include <float.h>
#include <math.h>

constexpr int ROW_THREADS = 128;
constexpr int WIDTH = 512;
constexpr int HEAD = 64;
constexpr int HALF = HEAD / 2;
constexpr int GROUP = 4;  // query heads for each head of keys and values
constexpr int KV_WIDTH = WIDTH / GROUP;
constexpr int QKV = WIDTH + 2 * KV_WIDTH;
constexpr int HIDDEN = 1408;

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

// A block for each row.
__global__ void rms_norm(const float* input, const float* gain, float* output) {
    input += blockIdx.x * WIDTH;
    output += blockIdx.x * WIDTH;
    float squares = 0.0f;
    for (int c = threadIdx.x; c < WIDTH; c += ROW_THREADS) squares += input[c] * input[c];
    float factor = rsqrtf(block_sum(squares) / WIDTH + 1e-5f);
    for (int c = threadIdx.x; c < WIDTH; c += ROW_THREADS) output[c] = input[c] * factor * gain[c];
}

// A block for each token, and a thread for each pair in each head of Q and K.
__global__ void rope(float* qkv, const float* cosines, const float* sines) {
    int i = blockIdx.x, c = threadIdx.x;
    float* pair = qkv + i * QKV + threadIdx.y * HEAD + c;
    float a = pair[0], b = pair[HALF], cosine = cosines[i * HALF + c], sine = sines[i * HALF + c];
    pair[0] = a * cosine - b * sine;
    pair[HALF] = a * sine + b * cosine;
}

__device__ float silu(float x) { return x / (1.0f + expf(-x)); }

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

// output = input W^T, plus `residual` if there is one.
__global__ void linear(const float* input, const float* W, const float* residual, float* output,
                       int rows, int depth, int cols) {
    __shared__ Tile a, b;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    Patch sums = {};
    add_dots(sums, {input, rows, depth, depth}, {W, cols, depth, depth}, top, left, a, b);
    for_each(sums, top, left, rows, cols, [=](int i, int j, float sum) {
        output[i * cols + j] = residual ? residual[i * cols + j] + sum : sum;
    });
}

// Both products use each tile of the input, and only their combination is stored.
__global__ void swiglu(const float* input, const float* W_gate, const float* W_up, float* output,
                       int rows) {
    __shared__ Tile a, b;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    Patch gate = {}, up = {};
    for (int first = 0; first < WIDTH; first += TILE) {
        a.load_transposed(Matrix{input, rows, WIDTH, WIDTH}, top, first);
        b.load_transposed(Matrix{W_gate, HIDDEN, WIDTH, WIDTH}, left, first);
        add_product(gate, a, b);
        b.load_transposed(Matrix{W_up, HIDDEN, WIDTH, WIDTH}, left, first);
        add_product(up, a, b);
    }
    for (int r = 0; r < 4; ++r)
        for (int c = 0; c < 4; ++c) up[r][c] *= silu(gate[r][c]);
    for_each(up, top, left, rows, HIDDEN,
             [=](int i, int j, float value) { output[i * HIDDEN + j] = value; });
}

// A block for each head and each tile of queries. The last queries see the most keys, so their
// blocks start first.
__global__ void attend(const float* qkv, float* output, int seq_len) {
    int head = blockIdx.x, first_query = (gridDim.y - 1 - blockIdx.y) * TILE;
    int key = WIDTH + head / GROUP * HEAD;
    auto from = [=](int column) { return Matrix{qkv + column, seq_len, HEAD, QKV}; };
    Attention<1> rows{from(head * HEAD), from(key), from(key + KV_WIDTH), first_query};
    for (int first = 0; first <= first_query; first += TILE)
        rows.add_keys(first, [](int i, int j) { return j <= i; });
    rows.store(output + head * HEAD, WIDTH);
}

extern "C" void solve(const float* x, float* output, const float* weights, const float* cos,
                      const float* sin, int seq_len) {
    const float *gain1 = weights, *W_qkv = gain1 + WIDTH, *W_o = W_qkv + QKV * WIDTH;
    const float *gain2 = W_o + WIDTH * WIDTH, *W_gate = gain2 + WIDTH;
    const float *W_up = W_gate + HIDDEN * WIDTH, *W_down = W_up + HIDDEN * WIDTH;

    // `narrow` and `wide` each hold one result after another.
    float* y;
    cudaMalloc(&y, seq_len * (2 * WIDTH + HIDDEN) * sizeof(float));
    float *narrow = y + seq_len * WIDTH, *wide = narrow + seq_len * WIDTH;
    auto grid = [=](int cols) { return dim3(tiles(cols), tiles(seq_len)); };
    dim3 block(BLOCK);

    rms_norm<<<seq_len, ROW_THREADS>>>(x, gain1, narrow);
    linear<<<grid(QKV), block>>>(narrow, W_qkv, nullptr, wide, seq_len, WIDTH, QKV);
    rope<<<seq_len, dim3(HALF, (WIDTH + KV_WIDTH) / HEAD)>>>(wide, cos, sin);
    attend<<<dim3(WIDTH / HEAD, tiles(seq_len)), block>>>(wide, narrow, seq_len);
    linear<<<grid(WIDTH), block>>>(narrow, W_o, x, y, seq_len, WIDTH, WIDTH);

    rms_norm<<<seq_len, ROW_THREADS>>>(y, gain2, narrow);
    swiglu<<<grid(HIDDEN), block>>>(narrow, W_gate, W_up, wide, seq_len);
    linear<<<grid(WIDTH), block>>>(wide, W_down, y, output, seq_len, HIDDEN, WIDTH);
    cudaFree(y);
}
