// A thread for each bin, which reads the whole input.
#include <cuda_runtime.h>

__global__ void count(const int* input, int* histogram, int N) {
    int total = 0;
    for (int i = 0; i < N; ++i) total += input[i] == threadIdx.x;
    histogram[threadIdx.x] = total;
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    count<<<1, num_bins>>>(input, histogram, N);
}
