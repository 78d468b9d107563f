// Mistake: eps is added to the root, not to the mean square under it. Ordinary inputs hardly show
// that, but small ones come out far too large.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void sum_squares(const float* input, float* total, int N) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    partial[t] = i < N ? input[i] * input[i] : 0.0f;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(total, partial[0]);
}

__global__ void scale(const float* input, const float* total, float gamma, float beta,
                      float* output, int N, float eps) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) output[i] = gamma * input[i] / (sqrtf(*total / N) + eps) + beta;
}

extern "C" void solve(const float* input, float gamma, float beta, float* output, int N,
                      float eps) {
    int blocks = (N + BLOCK - 1) / BLOCK;
    float* total;
    cudaMalloc(&total, sizeof(float));
    cudaMemset(total, 0, sizeof(float));
    sum_squares<<<blocks, BLOCK>>>(input, total, N);
    scale<<<blocks, BLOCK>>>(input, total, gamma, beta, output, N, eps);
    cudaFree(total);
}
