// A block counts 16,384 elements in shared memory, where only its own threads compete for the bins.
// Then it needs just one global atomic per bin.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int MAX_BINS = 1024;
constexpr int SPAN = 64 * BLOCK;  // elements for each block

__global__ void count_values(const int* input, int* histogram, int N, int num_bins) {
    __shared__ int bins[MAX_BINS];
    for (int b = threadIdx.x; b < num_bins; b += BLOCK) bins[b] = 0;
    __syncthreads();
    int end = min(N, (blockIdx.x + 1) * SPAN);
    for (int i = blockIdx.x * SPAN + threadIdx.x; i < end; i += BLOCK)
        atomicAdd(&bins[input[i]], 1);
    __syncthreads();
    for (int b = threadIdx.x; b < num_bins; b += BLOCK)
        if (bins[b]) atomicAdd(&histogram[b], bins[b]);
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    count_values<<<(N + SPAN - 1) / SPAN, BLOCK>>>(input, histogram, N, num_bins);
}
