// Tiles are sorted in shared memory. Each merge pass then doubles the length of the sorted runs in
// one pass over memory. The network needs up to 15 passes for that. Each block computes one tile of
// the merged output.
#include <cuda_runtime.h>
#include <math.h>

constexpr int BLOCK = 128;
constexpr int TILE = 1024;
constexpr int EACH = TILE / BLOCK;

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

__global__ void sort_tiles(float* data, int N) {
    __shared__ float tile[TILE];
    int first = blockIdx.x * TILE, count = min(TILE, N - first);
#pragma unroll
    for (int pass = 0; pass < TILE / BLOCK; ++pass) {
        int at = pass * BLOCK + threadIdx.x;
        tile[at] = at < count ? data[first + at] : INFINITY;
    }
    __syncthreads();
    sort_tile(tile);
    for (int at = threadIdx.x; at < count; at += BLOCK) data[first + at] = tile[at];
}

// How many of the first k outputs of a merge come from A. Among equal values, those of A go first.
__device__ int taken_from_a(const float* A, int m, const float* B, int n, int k) {
    int low = max(0, k - n), high = min(k, m);
    while (low < high) {
        int i = (low + high) / 2;
        if (A[i] <= B[k - 1 - i])
            low = i + 1;
        else
            high = i;
    }
    return low;
}

// For each tile of the output, how much of its pair's first run goes to earlier tiles.
__global__ void find_cuts(const float* from, int* cuts, int N, int run) {
    int tile = blockIdx.x * BLOCK + threadIdx.x, first = tile * TILE;
    if (first >= N) return;
    int pair = first & ~(2 * run - 1), m = min(run, N - pair), n = min(run, N - pair - m);
    cuts[tile] = taken_from_a(from + pair, m, from + pair + m, n, first - pair);
}

__global__ void merge_tiles(const float* from, const int* cuts, float* to, int N, int run) {
    // A gap after every 32 results spreads the threads' stores over the banks.
    __shared__ float pieces[TILE], merged[TILE + TILE / 32];
    int first = blockIdx.x * TILE, count = min(TILE, N - first);
    int pair = first & ~(2 * run - 1), length = min(run, N - pair), cut = cuts[blockIdx.x];
    bool ends_pair = first + count == min(N, pair + 2 * run);
    int m = (ends_pair ? length : cuts[blockIdx.x + 1]) - cut;
#pragma unroll
    for (int r = 0; r < EACH; ++r) {
        int at = r * BLOCK + threadIdx.x;
        if (at < count) pieces[at] = from[at < m ? pair + cut + at : first + length - cut + at - m];
    }
    __syncthreads();

    int start = threadIdx.x * EACH, k = min(count, start);
    int i = taken_from_a(pieces, m, pieces + m, count - m, k), j = m + k - i;
    float a = i < m ? pieces[i] : INFINITY, b = j < count ? pieces[j] : INFINITY;
#pragma unroll
    for (int r = 0; r < EACH; ++r) {
        bool from_a = a <= b;
        merged[start + start / 32 + r] = from_a ? a : b;
        int next = from_a ? ++i : ++j;
        float value = next < (from_a ? m : count) ? pieces[next] : INFINITY;
        a = from_a ? value : a;
        b = from_a ? b : value;
    }
    __syncthreads();
    for (int at = threadIdx.x; at < count; at += BLOCK) to[first + at] = merged[at + at / 32];
}

extern "C" void solve(float* data, int N) {
    int tiles = (N + TILE - 1) / TILE;
    float* scratch;
    int* cuts;
    cudaMalloc(&scratch, N * sizeof(float));
    cudaMalloc(&cuts, tiles * sizeof(int));
    sort_tiles<<<tiles, BLOCK>>>(data, N);
    float* from = data;
    for (int run = TILE; run < N; run *= 2) {
        float* to = from == data ? scratch : data;
        find_cuts<<<(tiles + BLOCK - 1) / BLOCK, BLOCK>>>(from, cuts, N, run);
        merge_tiles<<<tiles, BLOCK>>>(from, cuts, to, N, run);
        from = to;
    }
    if (from != data) cudaMemcpy(data, from, N * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(scratch);
    cudaFree(cuts);
}
