// Mistake: each block's sum is a float, but the blocks add them up in the half result. Every one of
// those additions rounds to 11 bits.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void dot(const half* A, const half* B, half* result, int N) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    partial[t] = i < N ? __half2float(A[i]) * __half2float(B[i]) : 0.0f;
    __syncthreads();
    for (int gap = BLOCK / 2; gap > 0; gap /= 2) {
        if (t < gap) partial[t] += partial[t + gap];
        __syncthreads();
    }
    if (t == 0) atomicAdd(result, __float2half(partial[0]));
}

extern "C" void solve(const half* A, const half* B, half* result, int N) {
    dot<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(A, B, result, N);
}
