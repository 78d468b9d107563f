// Wrong when the largest input is -0, as in [-1, -0]: -0 passes the test x >= 0, but as an int it
// is the smallest value. The maximum stays at minus infinity, and the output is NaN.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
__device__ float top, total;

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

__device__ void atomic_max(float* address, float x) {
    if (x >= 0)
        atomicMax(reinterpret_cast<int*>(address), __float_as_int(x));
    else
        atomicMin(reinterpret_cast<unsigned*>(address), __float_as_uint(x));
}

__global__ void reset() {
    top = -INFINITY;
    total = 0.0f;
}

__global__ void find_maximum(const float* input, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    float largest = block_max(i < N ? input[i] : -INFINITY);
    if (threadIdx.x == 0) atomic_max(&top, largest);
}

__global__ void find_total(const float* input, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    float sum = block_sum(i < N ? expf(input[i] - top) : 0.0f);
    if (threadIdx.x == 0) atomicAdd(&total, sum);
}

__global__ void normalize(const float* input, float* output, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) output[i] = expf(input[i] - top) / total;
}

extern "C" void solve(const float* input, float* output, int N) {
    int blocks = (N + BLOCK - 1) / BLOCK;
    reset<<<1, 1>>>();
    find_maximum<<<blocks, BLOCK>>>(input, N);
    find_total<<<blocks, BLOCK>>>(input, N);
    normalize<<<blocks, BLOCK>>>(input, output, N);
}
