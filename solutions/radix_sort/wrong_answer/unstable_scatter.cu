// Mistake: atomicAdd gives out the indices for a digit in the order in which the threads arrive. So
// each pass mixes up the keys with equal digits, and undoes the earlier passes.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int DIGITS = 256;

__global__ void count_digits(const unsigned* keys, int* counts, int N, int shift) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) atomicAdd(&counts[keys[i] >> shift & 255], 1);
}

__global__ void find_starts(int* counts) {
    for (int digit = 0, start = 0; digit < DIGITS; ++digit) {
        int count = counts[digit];
        counts[digit] = start;
        start += count;
    }
}

__global__ void scatter(const unsigned* from, int* next, unsigned* to, int N, int shift) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) to[atomicAdd(&next[from[i] >> shift & 255], 1)] = from[i];
}

extern "C" void solve(const unsigned int* input, unsigned int* output, int N) {
    unsigned* scratch;
    int* counts;
    cudaMalloc(&scratch, N * sizeof(unsigned));
    cudaMalloc(&counts, DIGITS * sizeof(int));
    int blocks = (N + BLOCK - 1) / BLOCK;
    const unsigned* from = input;
    for (int pass = 0; pass < 4; ++pass) {
        unsigned* to = pass % 2 ? output : scratch;
        cudaMemset(counts, 0, DIGITS * sizeof(int));
        count_digits<<<blocks, BLOCK>>>(from, counts, N, 8 * pass);
        find_starts<<<1, 1>>>(counts);
        scatter<<<blocks, BLOCK>>>(from, counts, to, N, 8 * pass);
        from = to;
    }
    cudaFree(scratch);
    cudaFree(counts);
}
