// Mistake: threads past the end do not write their slots, but the tree still adds them. Shared
// memory does not start at zero.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void sum(const float* input, float* output, int N) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    if (i < N) partial[t] = input[i];
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(output, partial[0]);
}

extern "C" void solve(const float* input, float* output, int N) {
    sum<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, N);
}
