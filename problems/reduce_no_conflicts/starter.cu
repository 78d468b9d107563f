// This is right, but the lanes of a warp use words that lie in the same banks of shared memory.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void sum(const float* input, float* output, int N) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    partial[t] = i < N ? input[i] : 0.0f;
    __syncthreads();
    for (int stride = 1; stride < BLOCK; stride *= 2) {
        int left = 2 * stride * t;
        if (left < BLOCK) partial[left] += partial[left + stride];
        __syncthreads();
    }
    if (t == 0) atomicAdd(output, partial[0]);
}

extern "C" void solve(const float* input, float* output, int N) {
    sum<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, N);
}
