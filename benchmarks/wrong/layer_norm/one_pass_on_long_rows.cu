// Wrong for many constant rows far from zero when C > 1024, such as 4096 copies of 88.8. Long rows
// use mean(x * x) - mean * mean, which rounding makes smaller than -eps, so the output is NaN.
#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__device__ float block_sum(float x) {
    __shared__ float of_warp[BLOCK / 32];
    for (int offset = 16; offset > 0; offset /= 2) x += __shfl_xor_sync(0xffffffff, x, offset);
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = x;
    __syncthreads();
    x = of_warp[0];
    for (int w = 1; w < BLOCK / 32; ++w) x += of_warp[w];
    __syncthreads();
    return x;
}

__global__ void normalize_rows(const float* input, const float* weight, const float* bias,
                               float* output, int C, float eps) {
    input += blockIdx.x * C;
    output += blockIdx.x * C;
    float sum = 0.0f, squares = 0.0f, variance;
    for (int j = threadIdx.x; j < C; j += BLOCK) {
        sum += input[j];
        squares += input[j] * input[j];
    }
    float mean = block_sum(sum) / C;
    if (C > 1024) {  // saves a pass over the row
        variance = block_sum(squares) / C - mean * mean;
    } else {
        squares = 0.0f;
        for (int j = threadIdx.x; j < C; j += BLOCK)
            squares += (input[j] - mean) * (input[j] - mean);
        variance = block_sum(squares) / C;
    }
    for (int j = threadIdx.x; j < C; j += BLOCK)
        output[j] = weight[j] * (input[j] - mean) * rsqrtf(variance + eps) + bias[j];
}

extern "C" void solve(const float* input, const float* weight, const float* bias, float* output,
                      int N, int C, float eps) {
    normalize_rows<<<N, BLOCK>>>(input, weight, bias, output, C, eps);
}
