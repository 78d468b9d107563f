// Mistake: the last tile is padded with zeros, which are larger than every negative value.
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
        tile[i] = fmaxf(a, b);
        tile[j] = fminf(a, b);
    }
    __syncthreads();
}

__device__ void sort_tile(float* tile) {
    for (int run = 1; run < TILE; run *= 2) {
        step(tile, run, 2 * run - 1);
        for (int stride = run / 2; stride > 0; stride /= 2) step(tile, stride, stride);
    }
}

__global__ void keep_best(const float* from, float* to, int N, int k) {
    __shared__ float tile[TILE];
    int first = blockIdx.x * TILE, count = min(TILE, N - first);
#pragma unroll
    for (int pass = 0; pass < TILE / BLOCK; ++pass) {
        int at = pass * BLOCK + threadIdx.x;
        tile[at] = at < count ? from[first + at] : 0.0f;
    }
    __syncthreads();
    sort_tile(tile);
    for (int at = threadIdx.x; at < k; at += BLOCK) to[blockIdx.x * k + at] = tile[at];
}

extern "C" void solve(const float* input, float* output, int N, int k) {
    // k is at most half a tile, so each round leaves about half as many values or fewer.
    int room = (N + TILE - 1) / TILE * k;
    float* scratch;
    cudaMalloc(&scratch, 2 * room * sizeof(float));
    for (int round = 0; N > TILE; ++round) {
        int tiles = (N + TILE - 1) / TILE;
        float* winners = scratch + round % 2 * room;
        keep_best<<<tiles, BLOCK>>>(input, winners, N, k);
        input = winners;
        N = tiles * k;
    }
    keep_best<<<1, BLOCK>>>(input, output, N, k);
    cudaFree(scratch);
}
