// Mistake: the one-pass variance is not clamped at zero. On a constant row far from zero, rounding
// can make it smaller than -eps, and the square root gives NaN.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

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

__global__ void normalize_rows(const float* input, const float* weight, const float* bias,
                               float* output, int C, float eps) {
    input += blockIdx.x * C;
    output += blockIdx.x * C;
    float sum = 0.0f, squares = 0.0f;
    for (int j = threadIdx.x; j < C; j += BLOCK) {
        sum += input[j];
        squares += input[j] * input[j];
    }
    float mean = block_sum(sum) / C;
    float variance = block_sum(squares) / C - mean * mean;
    float deviation = sqrtf(variance + eps);
    for (int j = threadIdx.x; j < C; j += BLOCK)
        output[j] = weight[j] * (input[j] - mean) / deviation + bias[j];
}

extern "C" void solve(const float* input, const float* weight, const float* bias, float* output,
                      int N, int C, float eps) {
    normalize_rows<<<N, BLOCK>>>(input, weight, bias, output, C, eps);
}
