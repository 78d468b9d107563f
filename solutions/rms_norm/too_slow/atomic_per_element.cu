// Every thread adds its own square to the total, and additions to one address run one at a time.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void sum_squares(const float* input, float* total, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) atomicAdd(total, input[i] * input[i]);
}

__global__ void scale(const float* input, const float* total, float gamma, float beta,
                      float* output, int N, float eps) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) output[i] = gamma * input[i] / sqrtf(*total / N + eps) + beta;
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
