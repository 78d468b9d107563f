// Mistake: the width is divided by n_samples - 1, as for evenly spaced points. The samples are
// random, and their mean divides by n_samples.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void integrate(const float* y_samples, float* result, float weight, int n_samples) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    partial[t] = i < n_samples ? y_samples[i] : 0.0f;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(result, partial[0] * weight);
}

extern "C" void solve(const float* y_samples, float* result, float a, float b, int n_samples) {
    float weight = (b - a) / (n_samples - 1);
    integrate<<<(n_samples + BLOCK - 1) / BLOCK, BLOCK>>>(y_samples, result, weight, n_samples);
}
