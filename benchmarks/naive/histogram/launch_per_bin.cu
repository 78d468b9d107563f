// A launch for each bin, which reads the whole input.
#include <cuda_runtime.h>

__global__ void count(const int* input, int* histogram, int N, int bin) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N && input[i] == bin) atomicAdd(&histogram[bin], 1);
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    for (int bin = 0; bin < num_bins; ++bin)
        count<<<(N + 255) / 256, 256>>>(input, histogram, N, bin);
}
