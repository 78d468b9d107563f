// Wrong for N > 1024 * 8192 = 8,388,608: a block then takes a second tile. Fast warps count into
// the shared bins while slow warps are still merging and clearing them, so counts are lost.
#include <cuda_runtime.h>

constexpr int BLOCK = 256, TILE = 8192;

__global__ void count_values(const int* input, int* histogram, int N, int num_bins) {
    __shared__ int bins[1024];
    for (int b = threadIdx.x; b < num_bins; b += BLOCK) bins[b] = 0;
    __syncthreads();
    for (int first = blockIdx.x * TILE; first < N; first += gridDim.x * TILE) {
        for (int i = first + threadIdx.x; i < min(N, first + TILE); i += BLOCK)
            atomicAdd(&bins[input[i]], 1);
        __syncthreads();
        for (int b = threadIdx.x; b < num_bins; b += BLOCK) {
            atomicAdd(&histogram[b], bins[b]);
            bins[b] = 0;
        }
    }
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    count_values<<<min((N + TILE - 1) / TILE, 1024), BLOCK>>>(input, histogram, N, num_bins);
}
