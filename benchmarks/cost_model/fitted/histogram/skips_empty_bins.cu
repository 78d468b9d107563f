// A fixed number of elements a thread. Only bins that are not empty are added.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int EACH = 1;

__global__ void count(const int* input, int* histogram, int N, int num_bins) {
    __shared__ int bins[1024];
    for (int b = threadIdx.x; b < num_bins; b += BLOCK) bins[b] = 0;
    __syncthreads();
    for (int e = 0; e < EACH; ++e) {
        int i = (blockIdx.x * EACH + e) * BLOCK + threadIdx.x;
        if (i < N) atomicAdd(&bins[input[i]], 1);
    }
    __syncthreads();
    for (int b = threadIdx.x; b < num_bins; b += BLOCK)
        if (bins[b]) atomicAdd(&histogram[b], bins[b]);
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    count<<<(N + BLOCK * EACH - 1) / (BLOCK * EACH), BLOCK>>>(input, histogram, N, num_bins);
}
