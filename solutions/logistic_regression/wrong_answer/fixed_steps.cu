// Mistake: 100 steps of a fixed length. The loop ends before beta has converged.
#include <cuda_runtime.h>

constexpr int BLOCK = 64;
constexpr int RUN = 128;  // samples that one thread adds to the gradient
constexpr int MOST_STEPS = 100;

__device__ float dot(const float* a, const float* b, int length) {
    float sum = 0.0f;
    for (int j = 0; j < length; ++j) sum += a[j] * b[j];
    return sum;
}

__global__ void find_residuals(const float* X, const float* y, const float* beta, float* residuals,
                               int n, int d) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n) residuals[i] = y[i] - 1.0f / (1.0f + expf(-dot(X + i * d, beta, d)));
}

__global__ void add_gradient(const float* X, const float* residuals, float* gradient, int n,
                             int d) {
    int j = blockIdx.x * BLOCK + threadIdx.x;
    if (j >= d) return;
    int first = blockIdx.y * RUN, end = min(first + RUN, n);
    float sum = 0.0f;
    for (int i = first; i < end; ++i) sum += X[i * d + j] * residuals[i];
    atomicAdd(&gradient[j], sum);
}

__global__ void advance(float* beta, const float* gradient, float step, int d) {
    int j = blockIdx.x * BLOCK + threadIdx.x;
    if (j < d) beta[j] += step * gradient[j];
}

static int blocks(int length) { return (length + BLOCK - 1) / BLOCK; }

extern "C" void solve(const float* X, const float* y, float* beta, int n_samples, int n_features) {
    int n = n_samples, d = n_features;
    float *residuals, *gradient;
    size_t bytes = sizeof(float) * d;
    cudaMalloc(&residuals, sizeof(float) * n);
    cudaMalloc(&gradient, bytes);
    for (int count = 0; count < MOST_STEPS; ++count) {
        cudaMemset(gradient, 0, bytes);
        find_residuals<<<blocks(n), BLOCK>>>(X, y, beta, residuals, n, d);
        add_gradient<<<dim3(blocks(d), (n + RUN - 1) / RUN), BLOCK>>>(X, residuals, gradient, n, d);
        advance<<<blocks(d), BLOCK>>>(beta, gradient, 0.1f / n, d);
    }
    cudaFree(residuals);
    cudaFree(gradient);
}
