// A thread takes one column of one band of rows. So a warp reads 128 consecutive bytes, and there
// are enough bands to keep the GPU busy. One pass finds both the sum and the sum of squares. If the
// mean is much larger than the deviation, the subtraction loses precision and can even be negative,
// so the variance is clamped at zero.
#include <cuda_runtime.h>

constexpr int BLOCK = 128;
constexpr int BAND = 64;

__global__ void sum_bands(const float* __restrict__ input, float* sums, float* squares, int N,
                          int C) {
    int j = blockIdx.x * BLOCK + threadIdx.x;
    if (j >= C) return;
    int first = blockIdx.y * BAND, end = min(N, first + BAND);
    float sum = 0.0f, square = 0.0f;
#pragma unroll 8
    for (int i = first; i < end; ++i) {
        float x = input[i * C + j];
        sum += x;
        square += x * x;
    }
    atomicAdd(sums + j, sum);
    atomicAdd(squares + j, square);
}

__global__ void normalize_bands(const float* __restrict__ input, const float* sums,
                                const float* squares, const float* gamma, const float* beta,
                                float* __restrict__ output, int N, int C, float eps) {
    int j = blockIdx.x * BLOCK + threadIdx.x;
    if (j >= C) return;
    int first = blockIdx.y * BAND, end = min(N, first + BAND);
    float mean = sums[j] / N, variance = fmaxf(squares[j] / N - mean * mean, 0.0f);
    float scale = gamma[j] * rsqrtf(variance + eps), shift = beta[j];
#pragma unroll 8
    for (int i = first; i < end; ++i) output[i * C + j] = (input[i * C + j] - mean) * scale + shift;
}

extern "C" void solve(const float* input, const float* gamma, const float* beta, float* output,
                      int N, int C, float eps) {
    float* sums;
    cudaMalloc(&sums, 2 * C * sizeof(float));
    cudaMemset(sums, 0, 2 * C * sizeof(float));
    dim3 grid((C + BLOCK - 1) / BLOCK, (N + BAND - 1) / BAND);
    sum_bands<<<grid, BLOCK>>>(input, sums, sums + C, N, C);
    normalize_bands<<<grid, BLOCK>>>(input, sums, sums + C, gamma, beta, output, N, C, eps);
    cudaFree(sums);
}
