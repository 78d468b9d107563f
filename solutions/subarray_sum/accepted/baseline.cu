// The range is an array of its own: it starts at input + S and has E - S + 1 elements.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void sum(const int* range, int* output, int count) {
    __shared__ int partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    partial[t] = i < count ? range[i] : 0;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(output, partial[0]);
}

extern "C" void solve(const int* input, int* output, int N, int S, int E) {
    int count = E - S + 1;
    sum<<<(count + BLOCK - 1) / BLOCK, BLOCK>>>(input + S, output, count);
}
