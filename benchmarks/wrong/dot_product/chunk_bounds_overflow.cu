// Wrong for N >= 2^24: (blockIdx.x + 1) * N overflows 32 bits, so the last blocks get the wrong
// range of elements.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__device__ float block_sum(float x) {
    __shared__ float of_warp[BLOCK / 32];
    for (int offset = 16; offset > 0; offset /= 2) x += __shfl_xor_sync(0xffffffff, x, offset);
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = x;
    __syncthreads();
    x = of_warp[0];
    for (int w = 1; w < BLOCK / 32; ++w) x += of_warp[w];
    __syncthreads();
    return x;
}

__global__ void dot(const float* A, const float* B, float* result, int N) {
    int begin = blockIdx.x * N / gridDim.x, end = (blockIdx.x + 1) * N / gridDim.x;
    float sum = 0.0f;
    for (int i = begin + threadIdx.x; i < end; i += BLOCK) sum += A[i] * B[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0) atomicAdd(result, sum);
}

extern "C" void solve(const float* A, const float* B, float* result, int N) {
    dot<<<min((N + BLOCK - 1) / BLOCK, 256), BLOCK>>>(A, B, result, N);
}
