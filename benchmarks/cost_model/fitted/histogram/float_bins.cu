// The bins in shared memory are floats, for which it has no atomic addition.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int BLOCKS = 1056;

__global__ void count(const int* input, int* histogram, int N, int num_bins) {
    extern __shared__ float bins[];
    for (int b = threadIdx.x; b < num_bins; b += BLOCK) bins[b] = 0;
    __syncthreads();
    for (int i = blockIdx.x * BLOCK + threadIdx.x; i < N; i += BLOCKS * BLOCK)
        atomicAdd(&bins[input[i]], 1.0f);
    __syncthreads();
    for (int b = threadIdx.x; b < num_bins; b += BLOCK) atomicAdd(&histogram[b], int(bins[b]));
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    count<<<BLOCKS, BLOCK, num_bins * sizeof(float)>>>(input, histogram, N, num_bins);
}
