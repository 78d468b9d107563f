// Mistake: each block stores its own sum, and overwrites the others. It works up to 256 elements.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void dot(const float* A, const float* B, float* result, int N) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    partial[t] = i < N ? A[i] * B[i] : 0.0f;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) *result = partial[0];
}

extern "C" void solve(const float* A, const float* B, float* result, int N) {
    dot<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(A, B, result, N);
}
