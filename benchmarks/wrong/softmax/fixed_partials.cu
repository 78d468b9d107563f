// Wrong for N > 1024 * 256 = 262,144: each block stores its result in arrays of 1024 elements, and
// the later blocks write past their ends.
#include <cuda_runtime.h>

#include <cfloat>

constexpr int BLOCK = 256;
__device__ float maxima[1024], sums[1024], top, total;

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

__device__ float block_max(float x) {
    __shared__ float of_warp[BLOCK / 32];
    for (int offset = 16; offset > 0; offset /= 2)
        x = fmaxf(x, __shfl_xor_sync(0xffffffff, x, offset));
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = x;
    __syncthreads();
    x = of_warp[0];
    for (int w = 1; w < BLOCK / 32; ++w) x = fmaxf(x, of_warp[w]);
    __syncthreads();
    return x;
}

__global__ void summarize(const float* input, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    float largest = block_max(i < N ? input[i] : -FLT_MAX);
    float sum = block_sum(i < N ? expf(input[i] - largest) : 0.0f);
    if (threadIdx.x == 0) {
        maxima[blockIdx.x] = largest;
        sums[blockIdx.x] = sum;
    }
}

__global__ void combine(int blocks) {
    float largest = -FLT_MAX, sum = 0.0f;
    for (int b = threadIdx.x; b < blocks; b += BLOCK) largest = fmaxf(largest, maxima[b]);
    largest = block_max(largest);
    for (int b = threadIdx.x; b < blocks; b += BLOCK) sum += sums[b] * expf(maxima[b] - largest);
    sum = block_sum(sum);
    if (threadIdx.x == 0) {
        top = largest;
        total = sum;
    }
}

__global__ void normalize(const float* input, float* output, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) output[i] = expf(input[i] - top) / total;
}

extern "C" void solve(const float* input, float* output, int N) {
    int blocks = (N + BLOCK - 1) / BLOCK;
    summarize<<<blocks, BLOCK>>>(input, N);
    combine<<<1, BLOCK>>>(blocks);
    normalize<<<blocks, BLOCK>>>(input, output, N);
}
