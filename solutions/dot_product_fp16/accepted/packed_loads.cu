// Each load brings eight halves, and each thread sums 32 products in a float register. So a block
// needs one reduction for 8,192 products.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int STEPS = 4;  // groups of eight for each thread
constexpr int SPAN = STEPS * BLOCK;

// Lane 0 gets the total.
__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

// Thread 0 gets the total.
__device__ float block_sum(float value) {
    __shared__ float warp_sums[BLOCK / 32];
    value = warp_sum(value);
    if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = value;
    __syncthreads();
    if (threadIdx.x >= 32) return 0.0f;
    return warp_sum(threadIdx.x < BLOCK / 32 ? warp_sums[threadIdx.x] : 0.0f);
}

// A uint4 is used only as 16 bytes that one instruction can load.
__device__ float group_dot(uint4 a, uint4 b) {
    float sum = 0.0f;
#pragma unroll
    for (int pair = 0; pair < 4; ++pair) {
        float2 x = __half22float2(reinterpret_cast<const half2*>(&a)[pair]);
        float2 y = __half22float2(reinterpret_cast<const half2*>(&b)[pair]);
        sum += x.x * y.x + x.y * y.y;
    }
    return sum;
}

__global__ void dot(const half* A, const half* B, float* total, int N) {
    const uint4* a = reinterpret_cast<const uint4*>(A);
    const uint4* b = reinterpret_cast<const uint4*>(B);
    int groups = N / 8, first = blockIdx.x * SPAN + threadIdx.x;
    float mine = 0.0f;
    // A full span needs no bounds checks, so its loads can be in progress at once.
    if ((blockIdx.x + 1) * SPAN <= groups) {
#pragma unroll
        for (int step = 0; step < STEPS; ++step)
            mine += group_dot(a[first + step * BLOCK], b[first + step * BLOCK]);
    } else {
        for (int i = first; i < groups; i += BLOCK) mine += group_dot(a[i], b[i]);
    }
    if (first < N % 8) {
        int i = 8 * groups + first;
        mine += __half2float(A[i]) * __half2float(B[i]);
    }
    mine = block_sum(mine);
    if (threadIdx.x == 0) atomicAdd(total, mine);
}

__global__ void round_to_half(const float* total, half* result) { *result = __float2half(*total); }

extern "C" void solve(const half* A, const half* B, half* result, int N) {
    float* total;
    cudaMalloc(&total, sizeof(float));
    cudaMemset(total, 0, sizeof(float));
    dot<<<(N + 8 * SPAN - 1) / (8 * SPAN), BLOCK>>>(A, B, total, N);
    round_to_half<<<1, 1>>>(total, result);
    cudaFree(total);
}
