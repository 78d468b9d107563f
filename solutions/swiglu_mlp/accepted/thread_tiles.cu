// A block computes a 64 x 64 tile, and each thread keeps a 4 x 4 patch of it in registers. The
// first kernel keeps two patches, which share the tile of x: three loads supply 32 multiply-adds.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int TILE = 64;
constexpr int DEPTH = 32;

__device__ float element(const float* matrix, int rows, int cols, int i, int j) {
    return i < rows && j < cols ? matrix[i * cols + j] : 0.0f;
}

__device__ void add_products(float (&sums)[4][4], float4 a4, float4 b4) {
    float a[] = {a4.x, a4.y, a4.z, a4.w}, b[] = {b4.x, b4.y, b4.z, b4.w};
    for (int r = 0; r < 4; ++r)
        for (int c = 0; c < 4; ++c) sums[r][c] += a[r] * b[c];
}

// C = A B, where A is M x K and B is K x N. If GATED, C is then multiplied by SiLU(A G).
template <bool GATED>
__global__ void multiply(const float* A, const float* B, const float* G, float* C, int M, int N,
                         int K) {
    __shared__ __align__(16) float a_tile[DEPTH][TILE + 4], b_tile[DEPTH][TILE];
    __shared__ __align__(16) float g_tile[DEPTH][TILE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int y = threadIdx.x / 16 * 4, x = threadIdx.x % 16 * 4;
    float sums[4][4] = {}, gates[4][4] = {};
    for (int first = 0; first < K; first += DEPTH) {
#pragma unroll
        for (int pass = 0; pass < TILE * DEPTH / BLOCK; ++pass) {
            int at = pass * BLOCK + threadIdx.x, k = at / TILE, j = at % TILE;
            a_tile[at % DEPTH][at / DEPTH] = element(A, M, K, top + at / DEPTH, first + at % DEPTH);
            b_tile[k][j] = element(B, K, N, first + k, left + j);
            if (GATED) g_tile[k][j] = element(G, K, N, first + k, left + j);
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; ++k) {
            float4 a = *reinterpret_cast<float4*>(&a_tile[k][y]);
            add_products(sums, a, *reinterpret_cast<float4*>(&b_tile[k][x]));
            if (GATED) add_products(gates, a, *reinterpret_cast<float4*>(&g_tile[k][x]));
        }
        __syncthreads();
    }
#pragma unroll
    for (int r = 0; r < 4; ++r) {
#pragma unroll
        for (int c = 0; c < 4; ++c) {
            int i = top + y + r, j = left + x + c;
            if (i >= M || j >= N) continue;
            float gate = gates[r][c];
            C[i * N + j] = GATED ? gate / (1.0f + expf(-gate)) * sums[r][c] : sums[r][c];
        }
    }
}

static int tiles(int length) { return (length + TILE - 1) / TILE; }

extern "C" void solve(const float* x, const float* W_gate, const float* W_up, const float* W_down,
                      float* output, int M, int d_model, int d_ffn) {
    float* hidden;
    cudaMalloc(&hidden, sizeof(float) * M * d_ffn);
    dim3 wide(tiles(d_ffn), tiles(M)), narrow(tiles(d_model), tiles(M));
    multiply<true><<<wide, BLOCK>>>(x, W_up, W_gate, hidden, M, d_ffn, d_model);
    multiply<false><<<narrow, BLOCK>>>(hidden, W_down, nullptr, output, M, d_model, d_ffn);
    cudaFree(hidden);
}
