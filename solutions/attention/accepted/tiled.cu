// The baseline's three steps, with both products tiled. K is read along its rows and transposed in
// shared memory, so its loads now coalesce. Each thread computes a 4 x 4 patch, so two loads from
// shared memory supply 16 multiply-adds.
#include <cuda_runtime.h>
#include <float.h>

constexpr int BLOCK = 256;
constexpr int ROW_THREADS = 128;
constexpr int TILE = 64;
constexpr int DEPTH = 16;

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
    return partial[0];  // each Op has its own array, so no barrier is needed after this
}

// The block turns the first `count` scores of `row` into weights.
__device__ void softmax(float* row, int count) {
    float top = -FLT_MAX, sum = 0.0f;
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) top = fmaxf(top, row[j]);
    top = across_block(top, [](float a, float b) { return fmaxf(a, b); });
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) sum += expf(row[j] - top);
    sum = across_block(sum, [](float a, float b) { return a + b; });
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) row[j] = expf(row[j] - top) / sum;
}

// A row-major matrix whose rows start `pitch` elements apart.
struct Matrix {
    float* data;
    int rows, cols, pitch;

    __device__ float at(int i, int j) const {
        return i < rows && j < cols ? data[i * pitch + j] : 0.0f;
    }
};

// Computes this block's 64 x 64 tile of C = scale * A B. With TRANSPOSED, it uses B^T instead of B.
// Each thread keeps a 4 x 4 patch in registers. Both operands are read along their rows.
template <bool TRANSPOSED>
__device__ void multiply_tile(Matrix A, Matrix B, Matrix C, float scale) {
    __shared__ __align__(16) float a_tile[DEPTH][TILE + 4], b_tile[DEPTH][TILE + 4];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int y = threadIdx.x / 16 * 4, x = threadIdx.x % 16 * 4;
    float sums[4][4] = {};
    for (int first = 0; first < A.cols; first += DEPTH) {
#pragma unroll
        for (int pass = 0; pass < TILE * DEPTH / BLOCK; ++pass) {
            int at = pass * BLOCK + threadIdx.x, row = at / DEPTH, k = at % DEPTH;
            a_tile[k][row] = A.at(top + row, first + k);
            if (TRANSPOSED)
                b_tile[k][row] = B.at(left + row, first + k);
            else
                b_tile[at / TILE][at % TILE] = B.at(first + at / TILE, left + at % TILE);
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; ++k) {
            float4 a4 = *reinterpret_cast<float4*>(&a_tile[k][y]);
            float4 b4 = *reinterpret_cast<float4*>(&b_tile[k][x]);
            float a[] = {a4.x, a4.y, a4.z, a4.w}, b[] = {b4.x, b4.y, b4.z, b4.w};
            for (int r = 0; r < 4; ++r)
                for (int c = 0; c < 4; ++c) sums[r][c] += a[r] * b[c];
        }
        __syncthreads();
    }
#pragma unroll
    for (int r = 0; r < 4; ++r) {
        for (int c = 0; c < 4; ++c) {
            int i = top + y + r, j = left + x + c;
            if (i < C.rows && j < C.cols) C.data[i * C.pitch + j] = scale * sums[r][c];
        }
    }
}

Matrix matrix(const float* data, int rows, int cols, int pitch) {
    return {const_cast<float*>(data), rows, cols, pitch};
}

int tiles(int count) { return (count + TILE - 1) / TILE; }

__global__ void find_scores(Matrix Q, Matrix K, Matrix scores) {
    multiply_tile<true>(Q, K, scores, rsqrtf(Q.cols));
}

__global__ void find_weights(float* scores, int N) { softmax(scores + blockIdx.x * N, N); }

__global__ void average_values(Matrix weights, Matrix V, Matrix output) {
    multiply_tile<false>(weights, V, output, 1.0f);
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int N,
                      int d) {
    float* scratch;
    cudaMalloc(&scratch, M * N * sizeof(float));
    Matrix scores = matrix(scratch, M, N, N);
    find_scores<<<dim3(tiles(N), tiles(M)), BLOCK>>>(matrix(Q, M, d, d), matrix(K, N, d, d),
                                                     scores);
    find_weights<<<M, ROW_THREADS>>>(scratch, N);
    average_values<<<dim3(tiles(d), tiles(M)), BLOCK>>>(scores, matrix(V, N, d, d),
                                                        matrix(output, M, d, d));
    cudaFree(scratch);
}
