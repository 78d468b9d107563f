// A tree of doubles. The same kernel then runs again, as one block, on the partial sums.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int MAX_BLOCKS = 1000000;

__global__ void sum(const float* a, const float* b, float* out, int N, double scale) {
    __shared__ double partial[BLOCK];
    double mine = 0;
    int t = threadIdx.x;
    for (int i = blockIdx.x * blockDim.x + t; i < N; i += gridDim.x * blockDim.x)
        mine += b ? double(a[i] - b[i]) * (a[i] - b[i]) : a[i];
    partial[t] = mine;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = partial[0] * scale;
}

extern "C" void solve(const float* predictions, const float* targets, float* mse, int N) {
    int blocks = min((N + BLOCK - 1) / BLOCK, MAX_BLOCKS);
    float* sums;
    cudaMalloc(&sums, blocks * sizeof(float));
    sum<<<blocks, BLOCK>>>(predictions, targets, sums, N, 1);
    sum<<<1, BLOCK>>>(sums, nullptr, mse, blocks, 1.0 / N);
    cudaFree(sums);
}
