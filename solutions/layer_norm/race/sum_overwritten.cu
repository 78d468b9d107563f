// Mistake: there is no barrier after the read of partial[0]. Thread 0 can start on the variance and
// overwrite it before another warp has read the mean.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__device__ float block_sum(float mine) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    partial[t] = mine;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    return partial[0];
}

__global__ void normalize_rows(const float* input, const float* weight, const float* bias,
                               float* output, int C, float eps) {
    input += blockIdx.x * C;
    output += blockIdx.x * C;
    float sum = 0.0f, squares = 0.0f;
    for (int j = threadIdx.x; j < C; j += BLOCK) sum += input[j];
    float mean = block_sum(sum) / C;
    for (int j = threadIdx.x; j < C; j += BLOCK) squares += (input[j] - mean) * (input[j] - mean);
    float deviation = sqrtf(block_sum(squares) / C + eps);
    for (int j = threadIdx.x; j < C; j += BLOCK)
        output[j] = weight[j] * (input[j] - mean) / deviation + bias[j];
}

extern "C" void solve(const float* input, const float* weight, const float* bias, float* output,
                      int N, int C, float eps) {
    normalize_rows<<<N, BLOCK>>>(input, weight, bias, output, C, eps);
}
