// Bins in shared memory, added to the global ones at the end.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int MAX_BLOCKS = 1000000;

__global__ void count(const int* input, int* histogram, int N, int num_bins) {
    extern __shared__ int bins[];
    for (int b = threadIdx.x; b < num_bins; b += blockDim.x) bins[b] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[input[i]], 1);
    __syncthreads();
    for (int b = threadIdx.x; b < num_bins; b += blockDim.x) atomicAdd(&histogram[b], bins[b]);
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    int blocks = min((N + BLOCK - 1) / BLOCK, MAX_BLOCKS);
    count<<<blocks, BLOCK, num_bins * sizeof(int)>>>(input, histogram, N, num_bins);
}
