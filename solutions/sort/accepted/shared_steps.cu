// If a step's stride is shorter than a tile, the step stays within the tile. Consecutive steps of
// that kind run in shared memory, so together they need only one pass over global memory.
#include <cuda_runtime.h>
#include <math.h>

constexpr int BLOCK = 256;
constexpr int TILE = 2048;

// The lower index of the nth pair, where a pair's indices differ in the bit `stride`.
__device__ int lower_of(int n, int stride) { return 2 * n - (n & (stride - 1)); }

// One step of a bitonic network in shared memory: compares element i with element i ^ mask.
__device__ void step(float* tile, int stride, int mask) {
#pragma unroll
    for (int pass = 0; pass < TILE / 2 / BLOCK; ++pass) {
        int i = lower_of(pass * BLOCK + threadIdx.x, stride), j = i ^ mask;
        float a = tile[i], b = tile[j];
        tile[i] = fminf(a, b);
        tile[j] = fmaxf(a, b);
    }
    __syncthreads();
}

__device__ void sort_tile(float* tile) {
    for (int run = 1; run < TILE; run *= 2) {
        step(tile, run, 2 * run - 1);
        for (int stride = run / 2; stride > 0; stride /= 2) step(tile, stride, stride);
    }
}

// Sorts each tile, or with FINISH runs only the last steps of a longer merge.
template <bool FINISH>
__global__ void within_tiles(float* data, int N) {
    __shared__ float tile[TILE];
    int first = blockIdx.x * TILE, count = min(TILE, N - first);
#pragma unroll
    for (int pass = 0; pass < TILE / BLOCK; ++pass) {
        int at = pass * BLOCK + threadIdx.x;
        tile[at] = at < count ? data[first + at] : INFINITY;
    }
    __syncthreads();
    if (FINISH) {
        for (int stride = TILE / 2; stride > 0; stride /= 2) step(tile, stride, stride);
    } else {
        sort_tile(tile);
    }
    for (int at = threadIdx.x; at < count; at += BLOCK) data[first + at] = tile[at];
}

// The smaller value always goes to the lower index, so a partner past the end can be skipped.
__global__ void across_tiles(float* data, int N, int stride, int mask) {
    int i = lower_of(blockIdx.x * BLOCK + threadIdx.x, stride), j = i ^ mask;
    if (j >= N) return;
    float a = data[i], b = data[j];
    if (b < a) {
        data[i] = b;
        data[j] = a;
    }
}

extern "C" void solve(float* data, int N) {
    int tiles = (N + TILE - 1) / TILE;
    within_tiles<false><<<tiles, BLOCK>>>(data, N);
    for (int run = TILE; run < N; run *= 2) {
        int blocks = (N + 2 * run - 1) / (2 * run) * (run / BLOCK);
        across_tiles<<<blocks, BLOCK>>>(data, N, run, 2 * run - 1);
        for (int stride = run / 2; stride >= TILE; stride /= 2)
            across_tiles<<<blocks, BLOCK>>>(data, N, stride, stride);
        within_tiles<true><<<tiles, BLOCK>>>(data, N);
    }
}
