// The products and all sums are floats. A second launch rounds the total to half, once.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void dot(const half* A, const half* B, float* total, int N) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    partial[t] = i < N ? __half2float(A[i]) * __half2float(B[i]) : 0.0f;
    __syncthreads();
    for (int gap = BLOCK / 2; gap > 0; gap /= 2) {
        if (t < gap) partial[t] += partial[t + gap];
        __syncthreads();
    }
    if (t == 0) atomicAdd(total, partial[0]);
}

__global__ void round_to_half(const float* total, half* result) { *result = __float2half(*total); }

extern "C" void solve(const half* A, const half* B, half* result, int N) {
    float* total;
    cudaMalloc(&total, sizeof(float));
    cudaMemset(total, 0, sizeof(float));
    dot<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(A, B, total, N);
    round_to_half<<<1, 1>>>(total, result);
    cudaFree(total);
}
