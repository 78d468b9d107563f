// Each thread adds up 32 squares in a register before the threads combine their sums. So there are
// 32 times fewer trees and atomics than in the baseline. Both kernels move 16 bytes at a time.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int QUADS = 8;
constexpr int SPAN = 4 * QUADS * BLOCK;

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

__global__ void sum_squares(const float* __restrict__ input, float* total, int N) {
    int first = blockIdx.x * SPAN;
    float sum = 0.0f;
    if (first + SPAN <= N) {
#pragma unroll
        for (int q = 0; q < QUADS; ++q) {
            float4 v = reinterpret_cast<const float4*>(input + first)[q * BLOCK + threadIdx.x];
            sum += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
        }
    } else {
        for (int i = first + threadIdx.x; i < N; i += BLOCK) sum += input[i] * input[i];
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) atomicAdd(total, sum);
}

__global__ void scale(const float* __restrict__ input, const float* total, float gamma, float beta,
                      float* __restrict__ output, int N, float eps) {
    int first = 4 * (blockIdx.x * BLOCK + threadIdx.x);
    float factor = gamma * rsqrtf(*total / N + eps);
    if (first + 4 <= N) {
        float4 v = *reinterpret_cast<const float4*>(input + first);
        *reinterpret_cast<float4*>(output + first) = {v.x * factor + beta, v.y * factor + beta,
                                                      v.z * factor + beta, v.w * factor + beta};
    } else {
        for (int i = first; i < N; ++i) output[i] = input[i] * factor + beta;
    }
}

extern "C" void solve(const float* input, float gamma, float beta, float* output, int N,
                      float eps) {
    float* total;
    cudaMalloc(&total, sizeof(float));
    cudaMemset(total, 0, sizeof(float));
    sum_squares<<<(N + SPAN - 1) / SPAN, BLOCK>>>(input, total, N);
    scale<<<(N + 4 * BLOCK - 1) / (4 * BLOCK), BLOCK>>>(input, total, gamma, beta, output, N, eps);
    cudaFree(total);
}
