// One bit per pass: flag the keys that have it set, scan the flags, and move every key.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

// An inclusive scan within each block, which also notes the block's total.
__global__ void scan_blocks(int* values, int* totals, int count) {
    __shared__ int sums[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    int sum = sums[t] = i < count ? values[i] : 0;
    for (int reach = 1; reach < BLOCK; reach *= 2) {
        __syncthreads();
        if (t >= reach) sum += sums[t - reach];
        __syncthreads();
        sums[t] = sum;
    }
    if (i < count) values[i] = sum;
    if (t == BLOCK - 1) totals[blockIdx.x] = sum;
}

__global__ void add_totals(int* values, const int* totals, int count) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (blockIdx.x > 0 && i < count) values[i] += totals[blockIdx.x - 1];
}

// An inclusive scan in place. `spare` has room for `count` integers.
void scan(int* values, int* spare, int count) {
    int blocks = (count + BLOCK - 1) / BLOCK;
    scan_blocks<<<blocks, BLOCK>>>(values, spare, count);
    if (blocks == 1) return;
    scan(spare, spare + blocks, blocks);
    add_totals<<<blocks, BLOCK>>>(values, spare, count);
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
        scan(ones, ones + N, N);
        split<<<blocks, BLOCK>>>(from, ones, to, N, bit);
        from = to;
    }
    cudaFree(scratch);
    cudaFree(ones);
}
