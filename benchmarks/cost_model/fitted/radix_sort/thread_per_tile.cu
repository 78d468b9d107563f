// One thread counts a tile's digits, and one thread moves its keys, which keeps their order.
#include <cuda_runtime.h>

constexpr int BITS = 8;
constexpr int TILE = 2048;
constexpr int DIGITS = 1 << BITS;

__global__ void count(const unsigned* keys, int* counts, int N, int shift) {
    __shared__ int own[DIGITS];
    for (int d = 0; d < DIGITS; ++d) own[d] = 0;
    for (int i = blockIdx.x * TILE; i < min(N, (blockIdx.x + 1) * TILE); ++i)
        ++own[keys[i] >> shift & DIGITS - 1];
    for (int d = 0; d < DIGITS; ++d) counts[d * gridDim.x + blockIdx.x] = own[d];
}

// A warp for each digit turns its counts into the counts of the earlier tiles.
__global__ void scan_digit(int* counts, int* totals, int tiles) {
    int* row = counts + blockIdx.x * tiles;
    int before = 0;
    for (int start = 0; start < tiles; start += 32) {
        const int t = start + threadIdx.x, own = t < tiles ? row[t] : 0;
        int sum = own;
        for (int step = 1; step < 32; step *= 2)
            if (int left = __shfl_up_sync(~0u, sum, step); threadIdx.x >= step) sum += left;
        if (t < tiles) row[t] = before + sum - own;
        before += __shfl_sync(~0u, sum, 31);
    }
    if (threadIdx.x == 0) totals[blockIdx.x] = before;
}

__global__ void move(const unsigned* from, unsigned* to, const int* counts, const int* totals,
                     int N, int shift) {
    __shared__ int next[DIGITS];
    for (int d = 0, before = 0; d < DIGITS; before += totals[d++])
        next[d] = before + counts[d * gridDim.x + blockIdx.x];
    for (int i = blockIdx.x * TILE; i < min(N, (blockIdx.x + 1) * TILE); ++i)
        to[next[from[i] >> shift & DIGITS - 1]++] = from[i];
}

extern "C" void solve(const unsigned int* input, unsigned int* output, int N) {
    const int tiles = (N + TILE - 1) / TILE;
    unsigned* spare;
    int* counts;
    cudaMalloc(&spare, N * sizeof(unsigned));
    cudaMalloc(&counts, DIGITS * (tiles + 1) * sizeof(int));
    int* totals = counts + DIGITS * tiles;
    const unsigned* from = input;
    for (int shift = 0; shift < 32; shift += BITS) {
        unsigned* to = shift / BITS % 2 ? output : spare;
        count<<<tiles, 1>>>(from, counts, N, shift);
        scan_digit<<<DIGITS, 32>>>(counts, totals, tiles);
        move<<<tiles, 1>>>(from, to, counts, totals, N, shift);
        from = to;
    }
    cudaFree(spare);
    cudaFree(counts);
}
