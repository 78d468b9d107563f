// Mistake: threads past the last row load 0. That adds nothing to the sum, but each of them then
// adds (0 - mean)^2 to the variance.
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

__global__ void normalize_columns(const float* input, const float* gamma, const float* beta,
                                  float* output, int N, int C, float eps) {
    int j = blockIdx.x, padded = (N + BLOCK - 1) / BLOCK * BLOCK;
    auto load = [=](int i) { return i < N ? input[i * C + j] : 0.0f; };
    float sum = 0.0f, squares = 0.0f;
    for (int i = threadIdx.x; i < padded; i += BLOCK) sum += load(i);
    float mean = block_sum(sum) / N;
    for (int i = threadIdx.x; i < padded; i += BLOCK)
        squares += (load(i) - mean) * (load(i) - mean);
    float scale = gamma[j] * rsqrtf(block_sum(squares) / N + eps);
    for (int i = threadIdx.x; i < N; i += BLOCK)
        output[i * C + j] = (load(i) - mean) * scale + beta[j];
}

extern "C" void solve(const float* input, const float* gamma, const float* beta, float* output,
                      int N, int C, float eps) {
    normalize_columns<<<C, BLOCK>>>(input, gamma, beta, output, N, C, eps);
}
