// Both factors are read along their rows, which is coalesced, and stored transposed in shared
// tiles. Each thread keeps a 4 x 4 patch in registers, and both products add to that one patch.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int TILE = 64;
constexpr int DEPTH = 32;

// Adds this thread's patch of P Q^T to sums. P is rows x length, and Q is cols x length.
__device__ void add_product(float (&sums)[4][4], const float* P, const float* Q, int rows, int cols,
                            int length) {
    __shared__ __align__(16) float a_tile[DEPTH][TILE + 4], b_tile[DEPTH][TILE + 4];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int y = threadIdx.x / 16 * 4, x = threadIdx.x % 16 * 4;
    for (int first = 0; first < length; first += DEPTH) {
#pragma unroll
        for (int pass = 0; pass < TILE * DEPTH / BLOCK; ++pass) {
            int row = (pass * BLOCK + threadIdx.x) / DEPTH, depth = threadIdx.x % DEPTH;
            int i = top + row, j = left + row, k = first + depth;
            a_tile[depth][row] = i < rows && k < length ? P[i * length + k] : 0.0f;
            b_tile[depth][row] = j < cols && k < length ? Q[j * length + k] : 0.0f;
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
}

__device__ void store(const float (&sums)[4][4], float scale, float* C, int rows, int cols) {
    int i = blockIdx.y * TILE + threadIdx.x / 16 * 4, j = blockIdx.x * TILE + threadIdx.x % 16 * 4;
#pragma unroll
    for (int r = 0; r < 4; ++r)
        for (int c = 0; c < 4; ++c)
            if (i + r < rows && j + c < cols) C[(i + r) * cols + j + c] = scale * sums[r][c];
}

// The scale is applied here, so that the second kernel needs only one set of sums.
__global__ void project(const float* x, const float* A, float* hidden, int batch, int d_in,
                        int rank, float scale) {
    float sums[4][4] = {};
    add_product(sums, x, A, batch, rank, d_in);
    store(sums, scale, hidden, batch, rank);
}

__global__ void combine(const float* x, const float* W, const float* hidden, const float* B,
                        float* output, int batch, int d_in, int d_out, int rank) {
    float sums[4][4] = {};
    add_product(sums, x, W, batch, d_out, d_in);
    add_product(sums, hidden, B, batch, d_out, rank);
    store(sums, 1.0f, output, batch, d_out);
}

static int tiles(int length) { return (length + TILE - 1) / TILE; }

extern "C" void solve(const float* x, const float* W, const float* A, const float* B, float* output,
                      int batch, int d_in, int d_out, int rank, float lora_scale) {
    float* hidden;
    cudaMalloc(&hidden, sizeof(float) * batch * rank);
    dim3 narrow(tiles(rank), tiles(batch)), wide(tiles(d_out), tiles(batch));
    project<<<narrow, BLOCK>>>(x, A, hidden, batch, d_in, rank, lora_scale);
    combine<<<wide, BLOCK>>>(x, W, hidden, B, output, batch, d_in, d_out, rank);
    cudaFree(hidden);
}
