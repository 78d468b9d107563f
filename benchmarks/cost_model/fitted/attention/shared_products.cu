// Three kernels. Both products use square tiles and one output a thread.
#include <cuda_runtime.h>

constexpr int TILE = 16;
constexpr int PAD = 0;

__device__ float warp_sum(float mine) {
    for (int d = 16; d > 0; d /= 2) mine += __shfl_xor_sync(~0u, mine, d);
    return mine;
}

template <bool TURNED>
__global__ void multiply(const float* A, const float* B, float* C, int N, int K, float scale) {
    __shared__ float a[TILE][TILE], b[TILE][TILE + PAD];
    int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    float sum = 0.0f;
    for (int k0 = 0; k0 < K; k0 += TILE) {
        a[y][x] = A[(top + y) * K + k0 + x];
        b[y][x] = TURNED ? B[(left + y) * K + k0 + x] : B[(k0 + y) * N + left + x];
        __syncthreads();
        for (int k = 0; k < TILE; ++k) sum += a[y][k] * (TURNED ? b[x][k] : b[k][x]);
        __syncthreads();
    }
    C[(top + y) * N + left + x] = sum * scale;
}

__global__ void normalize(float* scores, int N) {
    float *row = scores + blockIdx.x * N, sum = 0.0f;
    for (int j = threadIdx.x; j < N; j += 32) sum += row[j] = expf(row[j]);
    sum = warp_sum(sum);
    for (int j = threadIdx.x; j < N; j += 32) row[j] /= sum;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int N,
                      int d) {
    float* scores;
    cudaMalloc(&scores, M * N * sizeof(float));
    dim3 block(TILE, TILE);
    multiply<true><<<dim3(N / TILE, M / TILE), block>>>(Q, K, scores, N, d, 1 / sqrtf(d));
    normalize<<<M, 32>>>(scores, N);
    multiply<false><<<dim3(d / TILE, M / TILE), block>>>(scores, V, output, d, N, 1);
    cudaFree(scores);
}
