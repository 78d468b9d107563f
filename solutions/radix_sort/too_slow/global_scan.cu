// Each step of this scan is a pass over global memory, so every bit costs 25 such passes. The
// blocks are also small. Starting them takes longer than their one addition per thread.
#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__global__ void scan_step(const int* from, int* to, int count, int reach) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < count) to[i] = from[i] + (i >= reach ? from[i - reach] : 0);
}

// Returns whichever of the two arrays ends up with the inclusive scan.
int* scan(int* values, int* spare, int count, int reach = 1) {
    if (reach >= count) return values;
    scan_step<<<(count + BLOCK - 1) / BLOCK, BLOCK>>>(values, spare, count, reach);
    return scan(spare, values, count, 2 * reach);
}

__global__ void flag_ones(const unsigned* keys, int* ones, int N, int bit) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) ones[i] = keys[i] >> bit & 1;
}

// ones[i] counts the keys up to and including i that have the bit set. Those go last, in order.
__global__ void split(const unsigned* from, const int* ones, unsigned* to, int N, int bit) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= N) return;
    unsigned key = from[i];
    to[key >> bit & 1 ? N - ones[N - 1] + ones[i] - 1 : i - ones[i]] = key;
}

extern "C" void solve(const unsigned int* input, unsigned int* output, int N) {
    unsigned* scratch;
    int* ones;
    cudaMalloc(&scratch, N * sizeof(unsigned));
    cudaMalloc(&ones, 2 * N * sizeof(int));
    int blocks = (N + BLOCK - 1) / BLOCK;
    const unsigned* from = input;
    for (int bit = 0; bit < 32; ++bit) {
        unsigned* to = bit % 2 ? output : scratch;
        flag_ones<<<blocks, BLOCK>>>(from, ones, N, bit);
        int* scanned = scan(ones, ones + N, N);
        split<<<blocks, BLOCK>>>(from, scanned, to, N, bit);
        from = to;
    }
    cudaFree(scratch);
    cudaFree(ones);
}
