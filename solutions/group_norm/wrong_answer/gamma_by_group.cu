// Mistake: gamma and beta are indexed by the group, but each channel has its own.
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

__global__ void normalize_groups(const float* X, const float* gamma, const float* beta, float* Y,
                                 int channels, int pixels, int G, float eps) {
    int length = channels * pixels, group = blockIdx.x % G;
    X += blockIdx.x * length;
    Y += blockIdx.x * length;
    float sum = 0.0f, squares = 0.0f;
    for (int i = threadIdx.x; i < length; i += BLOCK) sum += X[i];
    float mean = block_sum(sum) / length;
    for (int i = threadIdx.x; i < length; i += BLOCK) squares += (X[i] - mean) * (X[i] - mean);
    float scale = rsqrtf(block_sum(squares) / length + eps);
    for (int i = threadIdx.x; i < length; i += BLOCK) {
        int c = group;
        Y[i] = gamma[c] * (X[i] - mean) * scale + beta[c];
    }
}

extern "C" void solve(const float* X, const float* gamma, const float* beta, float* Y, int N, int C,
                      int H, int W, int G, float eps) {
    normalize_groups<<<N * G, BLOCK>>>(X, gamma, beta, Y, C / G, H * W, G, eps);
}
