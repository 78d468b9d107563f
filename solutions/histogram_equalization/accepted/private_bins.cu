// A block counts 16,384 pixels in shared memory, where only its own threads compete for the bins.
// Then it needs just one global atomic for each level.
#include <cuda_runtime.h>

constexpr int LEVELS = 256;
constexpr int BLOCK = 256;
constexpr int SPAN = 64 * BLOCK;  // pixels that a block counts
static_assert(BLOCK == LEVELS, "each thread clears and merges one bin");

__global__ void count_levels(const unsigned char* input, int* counts, int N) {
    __shared__ int bins[LEVELS];
    int t = threadIdx.x;
    bins[t] = 0;
    __syncthreads();
    int end = min(N, (blockIdx.x + 1) * SPAN);
    for (int i = blockIdx.x * SPAN + t; i < end; i += BLOCK) atomicAdd(&bins[input[i]], 1);
    __syncthreads();
    if (bins[t]) atomicAdd(&counts[t], bins[t]);
}

// One block, with a thread for each level.
__global__ void make_table(const int* counts, unsigned char* table, int N) {
    __shared__ int cdf[LEVELS];
    __shared__ int darkest;  // how many pixels have the lowest level that occurs
    int level = threadIdx.x, count = counts[level];
    cdf[level] = count;
    __syncthreads();
    for (int distance = 1; distance < LEVELS; distance *= 2) {
        int earlier = level >= distance ? cdf[level - distance] : 0;
        __syncthreads();
        cdf[level] += earlier;
        __syncthreads();
    }
    if (count > 0 && cdf[level] == count) darkest = count;
    __syncthreads();

    long long rest = N - darkest, above = max(cdf[level] - darkest, 0);  // 255 * N overflows an int
    table[level] = rest == 0 ? level : (255 * above + rest / 2) / rest;
}

__global__ void apply_table(const unsigned char* input, const unsigned char* table,
                            unsigned char* output, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) output[i] = table[input[i]];
}

extern "C" void solve(const unsigned char* input, unsigned char* output, int N) {
    int* counts;
    cudaMalloc(&counts, LEVELS * sizeof(int) + LEVELS);
    unsigned char* table = reinterpret_cast<unsigned char*>(counts + LEVELS);
    cudaMemset(counts, 0, LEVELS * sizeof(int));
    count_levels<<<(N + SPAN - 1) / SPAN, BLOCK>>>(input, counts, N);
    make_table<<<1, LEVELS>>>(counts, table, N);
    apply_table<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, table, output, N);
    cudaFree(counts);
}
