// One kernel does all three steps. The sums x + residual wait in registers during the reduction, so
// each array crosses the memory bus once. Only the part of a row beyond 4096 is read twice.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int KEPT = 16;  // elements that each thread keeps in registers

__device__ float warp_sum(float mine) {
    for (int offset = 16; offset > 0; offset /= 2)
        mine += __shfl_xor_sync(0xffffffff, mine, offset);
    return mine;
}

// Adds up one value from each thread, and gives every thread the result.
__device__ float block_sum(float mine) {
    __shared__ float of_warp[BLOCK / 32];
    int lane = threadIdx.x % 32;
    mine = warp_sum(mine);
    if (lane == 0) of_warp[threadIdx.x / 32] = mine;
    __syncthreads();
    float total = warp_sum(lane < BLOCK / 32 ? of_warp[lane] : 0.0f);
    __syncthreads();  // the next call overwrites it
    return total;
}

__global__ void add_and_normalize(const float* __restrict__ x, const float* __restrict__ residual,
                                  const float* __restrict__ weight, float* __restrict__ out, int C,
                                  float eps) {
    x += blockIdx.x * C;
    residual += blockIdx.x * C;
    out += blockIdx.x * C;

    // Unrolled, the loop has constant indices, so z can be in registers. Its loads wait together.
    float z[KEPT], squares = 0.0f;
#pragma unroll
    for (int e = 0; e < KEPT; ++e) {
        int j = e * BLOCK + threadIdx.x;
        z[e] = (j < C ? x[j] : 0.0f) + (j < C ? residual[j] : 0.0f);
    }
#pragma unroll
    for (int e = 0; e < KEPT; ++e) squares += z[e] * z[e];
    for (int j = KEPT * BLOCK + threadIdx.x; j < C; j += BLOCK)
        squares += (x[j] + residual[j]) * (x[j] + residual[j]);

    float scale = rsqrtf(block_sum(squares) / C + eps);
#pragma unroll
    for (int e = 0; e < KEPT; ++e) {
        int j = e * BLOCK + threadIdx.x;
        if (j < C) out[j] = z[e] * scale * weight[j];
    }
    for (int j = KEPT * BLOCK + threadIdx.x; j < C; j += BLOCK)
        out[j] = (x[j] + residual[j]) * scale * weight[j];
}

extern "C" void solve(const float* x, const float* residual, const float* weight, float* out,
                      int N, int C, float eps) {
    add_and_normalize<<<N, BLOCK>>>(x, residual, weight, out, C, eps);
}
