// One kernel for each step: add, find each row's scale, multiply. `out` holds the sum in between.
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

__global__ void add(const float* x, const float* residual, float* z, int count) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < count) z[i] = x[i] + residual[i];
}

__global__ void find_scales(const float* z, float* scales, int C, float eps) {
    z += blockIdx.x * C;
    float squares = 0.0f;
    for (int j = threadIdx.x; j < C; j += BLOCK) squares += z[j] * z[j];
    squares = block_sum(squares);
    if (threadIdx.x == 0) scales[blockIdx.x] = rsqrtf(squares / C + eps);
}

__global__ void multiply(float* z, const float* scales, const float* weight, int count, int C) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < count) z[i] *= scales[i / C] * weight[i % C];
}

extern "C" void solve(const float* x, const float* residual, const float* weight, float* out,
                      int N, int C, float eps) {
    int count = N * C, blocks = (count + BLOCK - 1) / BLOCK;
    float* scales;
    cudaMalloc(&scales, N * sizeof(float));
    add<<<blocks, BLOCK>>>(x, residual, out, count);
    find_scales<<<N, BLOCK>>>(out, scales, C, eps);
    multiply<<<blocks, BLOCK>>>(out, scales, weight, count, C);
    cudaFree(scales);
}
