// Each thread sums the objectives of 16 tokens in a register, so a block needs one reduction for
// 4,096 tokens, and most of the time goes to reading the three inputs.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int STEPS = 16;  // tokens for each thread
constexpr int SPAN = STEPS * BLOCK;

__device__ float objective(float advantage, float log_pi, float log_pi_old, float clip_eps) {
    float ratio = expf(log_pi - log_pi_old);
    float clipped = fminf(fmaxf(ratio, 1.0f - clip_eps), 1.0f + clip_eps);
    return fminf(ratio * advantage, clipped * advantage);
}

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

__global__ void loss(const float* advantages, const float* log_pi, const float* log_pi_old,
                     float* output, float clip_eps, int tokens) {
    int first = blockIdx.x * SPAN + threadIdx.x;
    float mine = 0.0f;
    // A full span needs no bounds checks, so many of its loads can be in progress at once.
    if ((blockIdx.x + 1) * SPAN <= tokens) {
#pragma unroll
        for (int step = 0; step < STEPS; ++step) {
            int i = first + step * BLOCK;
            mine += objective(advantages[i], log_pi[i], log_pi_old[i], clip_eps);
        }
    } else {
        for (int i = first; i < tokens; i += BLOCK)
            mine += objective(advantages[i], log_pi[i], log_pi_old[i], clip_eps);
    }
    mine = block_sum(mine);
    if (threadIdx.x == 0) atomicAdd(output, -mine / tokens);
}

extern "C" void solve(const float* advantages, const float* log_pi, const float* log_pi_old,
                      float* output, float clip_eps, int B, int S) {
    int tokens = B * S, blocks = (tokens + SPAN - 1) / SPAN;
    loss<<<blocks, BLOCK>>>(advantages, log_pi, log_pi_old, output, clip_eps, tokens);
}
