// Several copies of the bins in global memory.
#include <cuda_runtime.h>

constexpr int COPIES = 8;

__global__ void count(const int* input, int* copies, int N, int num_bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) atomicAdd(&copies[blockIdx.x % COPIES * num_bins + input[i]], 1);
}

__global__ void join(const int* copies, int* histogram, int num_bins) {
    int sum = 0;
    for (int c = 0; c < COPIES; ++c) sum += copies[c * num_bins + threadIdx.x];
    histogram[threadIdx.x] = sum;
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    int* copies;
    cudaMalloc(&copies, COPIES * num_bins * sizeof(int));
    cudaMemset(copies, 0, COPIES * num_bins * sizeof(int));
    count<<<(N + 255) / 256, 256>>>(input, copies, N, num_bins);
    join<<<1, num_bins>>>(copies, histogram, num_bins);
    cudaFree(copies);
}
