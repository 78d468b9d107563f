// A block works within one response. Each warp computes the advantage once, with shuffles, and each
// thread then uses it for up to 16 tokens.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int STEPS = 16;  // tokens for each thread
constexpr int SPAN = STEPS * BLOCK;

// Every lane gets the total.
__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_xor_sync(0xffffffff, value, offset);
    return value;
}

// A group has at most 32 rewards, so each lane holds one.
__device__ float advantage_of(const float* rewards, int response, int G) {
    int lane = threadIdx.x % 32;
    float reward = lane < G ? rewards[response / G * G + lane] : 0.0f;
    float mean = warp_sum(reward) / G;
    float deviation = lane < G ? reward - mean : 0.0f;
    return (rewards[response] - mean) / (sqrtf(warp_sum(deviation * deviation) / G) + 1e-8f);
}

// What one token adds to the loss, before the division by the number of tokens.
__device__ float token_loss(float advantage, float log_pi, float log_pi_old, float log_ref,
                            float clip_eps, float beta) {
    float ratio = expf(log_pi - log_pi_old);
    float clipped = fminf(fmaxf(ratio, 1.0f - clip_eps), 1.0f + clip_eps);
    float d = log_ref - log_pi;
    return beta * (expf(d) - d - 1.0f) - fminf(ratio * advantage, clipped * advantage);
}

__global__ void loss(const float* rewards, const float* log_pi, const float* log_pi_old,
                     const float* log_ref, float* output, float clip_eps, float beta, int G, int S,
                     int tokens) {
    int response = blockIdx.y;
    float advantage = advantage_of(rewards, response, G);
    int first = response * S + blockIdx.x * SPAN + threadIdx.x;
    float mine = 0.0f;
    // A full span needs no bounds checks, so many of its loads can be in progress at once.
    if ((blockIdx.x + 1) * SPAN <= S) {
#pragma unroll
        for (int step = 0; step < STEPS; ++step) {
            int i = first + step * BLOCK;
            mine += token_loss(advantage, log_pi[i], log_pi_old[i], log_ref[i], clip_eps, beta);
        }
    } else {
        for (int i = first; i < (response + 1) * S; i += BLOCK)
            mine += token_loss(advantage, log_pi[i], log_pi_old[i], log_ref[i], clip_eps, beta);
    }

    __shared__ float warp_sums[BLOCK / 32];
    mine = warp_sum(mine);
    if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = mine;
    __syncthreads();
    if (threadIdx.x < 32) {
        mine = warp_sum(threadIdx.x < BLOCK / 32 ? warp_sums[threadIdx.x] : 0.0f);
        if (threadIdx.x == 0) atomicAdd(output, mine / tokens);
    }
}

extern "C" void solve(const float* rewards, const float* log_pi, const float* log_pi_old,
                      const float* log_ref, float* output, float clip_eps, float beta, int B, int G,
                      int S) {
    dim3 grid((S + SPAN - 1) / SPAN, B * G);
    loss<<<grid, BLOCK>>>(rewards, log_pi, log_pi_old, log_ref, output, clip_eps, beta, G, S,
                          B * G * S);
}
