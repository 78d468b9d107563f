// The atomic makes this correct. It is slow, because all threads wait for the same few cache lines.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void count_values(const int* input, int* histogram, int N, int num_bins) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) atomicAdd(&histogram[input[i]], 1);
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    count_values<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, histogram, N, num_bins);
}
