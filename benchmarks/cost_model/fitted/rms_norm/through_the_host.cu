// The host reads the sum back, and passes the scale to the second kernel.
#include <cuda_runtime.h>

constexpr int MAX_BLOCKS = 1000000;

__global__ void sum_squares(const float* input, float* total, int N) {
    __shared__ float partial[256];
    float mine = 0.0f;
    int t = threadIdx.x;
    for (int i = blockIdx.x * 256 + t; i < N; i += gridDim.x * 256) mine += input[i] * input[i];
    partial[t] = mine;
    __syncthreads();
    for (int half = 128; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(total, partial[0]);
}

__global__ void scale(const float* input, float* output, int N, float rms, float gamma,
                      float beta) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) output[i] = gamma * (input[i] / rms) + beta;
}

extern "C" void solve(const float* input, float gamma, float beta, float* output, int N,
                      float eps) {
    float *total, sum;
    cudaMalloc(&total, sizeof(float));
    cudaMemset(total, 0, sizeof(float));
    sum_squares<<<min((N + 255) / 256, MAX_BLOCKS), 256>>>(input, total, N);
    cudaDeviceSynchronize();
    cudaMemcpy(&sum, total, sizeof(float), cudaMemcpyDeviceToHost);
    scale<<<(N + 255) / 256, 256>>>(input, output, N, sqrtf(sum / N + eps), gamma, beta);
    cudaDeviceSynchronize();
    cudaFree(total);
}
