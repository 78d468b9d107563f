// A Brent-Kung scan of two elements a thread, with no padding, and recursion on the totals.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int TILE = 2 * BLOCK;

__global__ void scan(const float* input, float* output, float* totals, int N) {
    __shared__ float tile[TILE];
    int t = threadIdx.x, first = blockIdx.x * TILE;
    for (int at = t; at < TILE; at += BLOCK) tile[at] = first + at < N ? input[first + at] : 0.0f;
    for (int step = 1; step <= BLOCK; step *= 2) {
        __syncthreads();
        if (int at = (t + 1) * 2 * step - 1; at < TILE) tile[at] += tile[at - step];
    }
    for (int step = BLOCK / 2; step > 0; step /= 2) {
        __syncthreads();
        if (int at = (t + 1) * 2 * step - 1; at + step < TILE) tile[at + step] += tile[at];
    }
    __syncthreads();
    for (int at = t; at < TILE && first + at < N; at += BLOCK) output[first + at] = tile[at];
    if (t == 0) totals[blockIdx.x] = tile[TILE - 1];
}

__global__ void add_earlier(float* output, const float* totals, int N) {
    int i = blockIdx.x * TILE + threadIdx.x;
    for (int at = i; blockIdx.x && at < min((blockIdx.x + 1) * TILE, N); at += BLOCK)
        output[at] += totals[blockIdx.x - 1];
}

extern "C" void solve(const float* input, float* output, int N) {
    int blocks = (N + TILE - 1) / TILE;
    float* totals;
    cudaMalloc(&totals, 2 * blocks * sizeof(float));
    scan<<<blocks, BLOCK>>>(input, output, totals, N);
    if (blocks > 1) {
        solve(totals, totals + blocks, blocks);
        add_earlier<<<blocks, BLOCK>>>(output, totals + blocks, N);
    }
    cudaFree(totals);
}
