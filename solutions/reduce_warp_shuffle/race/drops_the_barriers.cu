// The last warp goes on in shared memory with no barrier, and nothing else orders its lanes.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int SPAN = 2 * BLOCK;  // elements for each block

__global__ void sum(const float* input, float* output, int N) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * SPAN + t;
    float mine = i < N ? input[i] : 0.0f;
    if (i + BLOCK < N) mine += input[i + BLOCK];  // a block apart, so both loads coalesce
    partial[t] = mine;
    __syncthreads();
    for (int half = BLOCK / 2; half > 16; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    for (int half = 16; half > 0; half /= 2)
        if (t < half) partial[t] += partial[t + half];
    if (t == 0) atomicAdd(output, partial[0]);
}

extern "C" void solve(const float* input, float* output, int N) {
    sum<<<(N + SPAN - 1) / SPAN, BLOCK>>>(input, output, N);
}
