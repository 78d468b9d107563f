// Mistake: only the rows below the pivot are eliminated. That leaves a triangle, not a diagonal, so
// only the last coefficient is right.
#include <cuda_runtime.h>

constexpr int BLOCK = 64;

__global__ void build(const float* X, const float* y, float* matrix, int n, int d) {
    int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= d || j > d) return;
    const float* column = j < d ? X + j : y;
    int stride = j < d ? d : 1;
    float sum = 0.0f;
    for (int s = 0; s < n; ++s) sum += X[s * d + i] * column[s * stride];
    matrix[i * (d + 1) + j] = sum;
}

// One block for each row. Row k and column k are only read, so the blocks do not race.
__global__ void eliminate(float* matrix, int d, int k) {
    if (blockIdx.x <= k) return;
    float* row = matrix + blockIdx.x * (d + 1);
    const float* pivot_row = matrix + k * (d + 1);
    float factor = row[k] / pivot_row[k];
    for (int j = k + 1 + threadIdx.x; j <= d; j += BLOCK) row[j] -= factor * pivot_row[j];
}

__global__ void divide(const float* matrix, float* beta, int d) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < d) beta[i] = matrix[i * (d + 1) + d] / matrix[i * (d + 1) + i];
}

extern "C" void solve(const float* X, const float* y, float* beta, int n_samples, int n_features) {
    int n = n_samples, d = n_features;
    size_t bytes = sizeof(float) * d * (d + 1);
    float* matrix;
    cudaMalloc(&matrix, bytes);
    dim3 block(32, 8), grid(d / 32 + 1, (d + 7) / 8);
    build<<<grid, block>>>(X, y, matrix, n, d);
    for (int k = 0; k < d; ++k) eliminate<<<d, BLOCK>>>(matrix, d, k);
    divide<<<(d + BLOCK - 1) / BLOCK, BLOCK>>>(matrix, beta, d);
    cudaFree(matrix);
}
