// Gradient ascent. Each step's length comes from a bound on the curvature along the gradient, so
// the likelihood always rises, whatever the scale of X.
#include <cuda_runtime.h>

#include <vector>

constexpr int BLOCK = 64;
constexpr int RUN = 128;  // samples that one thread adds to the gradient
constexpr int MOST_STEPS = 5000;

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

// p * (1 - p) is at most 1/4, so this is at least the true curvature.
__global__ void add_curvature(const float* X, const float* gradient, float* curvature, int n,
                              int d) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= n) return;
    float change = dot(X + i * d, gradient, d);
    atomicAdd(curvature, 0.25f * change * change);
}

__global__ void advance(float* beta, const float* gradient, float step, int d) {
    int j = blockIdx.x * BLOCK + threadIdx.x;
    if (j < d) beta[j] += step * gradient[j];
}

static int blocks(int length) { return (length + BLOCK - 1) / BLOCK; }

extern "C" void solve(const float* X, const float* y, float* beta, int n_samples, int n_features) {
    int n = n_samples, d = n_features;
    float *residuals, *sums;  // sums holds the gradient, and then the curvature
    size_t bytes = sizeof(float) * (d + 1);
    cudaMalloc(&residuals, sizeof(float) * n);
    cudaMalloc(&sums, bytes);
    std::vector<float> on_host(d + 1);
    for (int count = 0; count < MOST_STEPS; ++count) {
        cudaMemset(sums, 0, bytes);
        find_residuals<<<blocks(n), BLOCK>>>(X, y, beta, residuals, n, d);
        add_gradient<<<dim3(blocks(d), (n + RUN - 1) / RUN), BLOCK>>>(X, residuals, sums, n, d);
        add_curvature<<<blocks(n), BLOCK>>>(X, sums, sums + d, n, d);
        cudaMemcpy(on_host.data(), sums, bytes, cudaMemcpyDeviceToHost);

        double squared = 0.0;
        for (int j = 0; j < d; ++j) squared += double(on_host[j]) * on_host[j];
        double step = on_host[d] > 0.0f ? squared / on_host[d] : 0.0;
        advance<<<blocks(d), BLOCK>>>(beta, sums, float(step), d);
        if (step * squared < 1e-10 * n) break;  // about what this step gained
    }
    cudaFree(residuals);
    cudaFree(sums);
}
