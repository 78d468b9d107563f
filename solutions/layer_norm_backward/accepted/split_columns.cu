// The rows are cut into bands, and a thread adds up one column of one band. That gives the column
// sums enough threads to keep the memory busy, at the price of two atomics for each thread.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int BAND = 64;  // rows

// Adds up one value from each thread, and gives every thread the result.
__device__ float block_sum(float mine) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    partial[t] = mine;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    float total = partial[0];
    __syncthreads();  // the next call overwrites it
    return total;
}

__global__ void along_rows(const float* grad_output, const float* input, const float* mean,
                           const float* rstd, const float* weight, float* grad_input, int C) {
    int first = blockIdx.x * C;
    float centre = mean[blockIdx.x], scale = rstd[blockIdx.x], sum_g = 0.0f, sum_gx = 0.0f;
    for (int j = threadIdx.x; j < C; j += BLOCK) {
        float g = grad_output[first + j] * weight[j], xhat = (input[first + j] - centre) * scale;
        sum_g += g;
        sum_gx += g * xhat;
    }
    float mean_g = block_sum(sum_g) / C, mean_gx = block_sum(sum_gx) / C;
    for (int j = threadIdx.x; j < C; j += BLOCK) {
        float g = grad_output[first + j] * weight[j], xhat = (input[first + j] - centre) * scale;
        grad_input[first + j] = scale * (g - mean_g - xhat * mean_gx);
    }
}

__global__ void down_columns(const float* grad_output, const float* input, const float* mean,
                             const float* rstd, float* grad_weight, float* grad_bias, int N,
                             int C) {
    int j = blockIdx.x * BLOCK + threadIdx.x;
    if (j >= C) return;
    float for_weight = 0.0f, for_bias = 0.0f;
    int first = blockIdx.y * BAND, end = min(first + BAND, N);
#pragma unroll 8
    for (int i = first; i < end; ++i) {
        for_weight += grad_output[i * C + j] * (input[i * C + j] - mean[i]) * rstd[i];
        for_bias += grad_output[i * C + j];
    }
    atomicAdd(&grad_weight[j], for_weight);
    atomicAdd(&grad_bias[j], for_bias);
}

extern "C" void solve(const float* grad_output, const float* input, const float* mean,
                      const float* rstd, const float* weight, float* grad_input,
                      float* grad_weight, float* grad_bias, int N, int C) {
    along_rows<<<N, BLOCK>>>(grad_output, input, mean, rstd, weight, grad_input, C);
    cudaMemset(grad_weight, 0, C * sizeof(float));
    cudaMemset(grad_bias, 0, C * sizeof(float));
    dim3 grid((C + BLOCK - 1) / BLOCK, (N + BAND - 1) / BAND);
    down_columns<<<grid, BLOCK>>>(grad_output, input, mean, rstd, grad_weight, grad_bias, N, C);
}
