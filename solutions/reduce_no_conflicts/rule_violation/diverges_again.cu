// This has no bank conflicts, but only because it scatters the working threads again.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void sum(const float* input, float* output, int N) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    partial[t] = i < N ? input[i] : 0.0f;
    __syncthreads();
    for (int stride = 1; stride < BLOCK; stride *= 2) {
        if (t % (2 * stride) == 0) partial[t] += partial[t + stride];
        __syncthreads();
    }
    if (t == 0) atomicAdd(output, partial[0]);
}

extern "C" void solve(const float* input, float* output, int N) {
    sum<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, N);
}
