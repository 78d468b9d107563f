// Each thread adds two elements as it loads them. The tree and the atomic cost the same per block
// as in the baseline, but there are only half as many blocks.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int LOADS = 2;

__global__ void sum(const float* input, float* output, int N) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    float mine = 0.0f;
    for (int load = 0; load < LOADS; ++load) {
        int i = (blockIdx.x * LOADS + load) * BLOCK + t;  // a block apart, so each load coalesces
        if (i < N) mine += input[i];
    }
    partial[t] = mine;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(output, partial[0]);
}

extern "C" void solve(const float* input, float* output, int N) {
    sum<<<(N + LOADS * BLOCK - 1) / (LOADS * BLOCK), BLOCK>>>(input, output, N);
}
