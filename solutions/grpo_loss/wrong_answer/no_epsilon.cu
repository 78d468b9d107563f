// Mistake: nothing is added to the standard deviation. A group of equal rewards gives 0 / 0.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__device__ float advantage_of(const float* rewards, int response, int G) {
    const float* group = rewards + response / G * G;
    float sum = 0.0f, squares = 0.0f;
    for (int g = 0; g < G; ++g) sum += group[g];
    float mean = sum / G;
    for (int g = 0; g < G; ++g) squares += (group[g] - mean) * (group[g] - mean);
    return (rewards[response] - mean) / sqrtf(squares / G);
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
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    partial[t] = 0.0f;
    if (i < tokens) {
        float advantage = advantage_of(rewards, i / S, G);
        partial[t] = token_loss(advantage, log_pi[i], log_pi_old[i], log_ref[i], clip_eps, beta);
    }
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(output, partial[0] / tokens);
}

extern "C" void solve(const float* rewards, const float* log_pi, const float* log_pi_old,
                      const float* log_ref, float* output, float clip_eps, float beta, int B, int G,
                      int S) {
    int tokens = B * G * S;
    loss<<<(tokens + BLOCK - 1) / BLOCK, BLOCK>>>(rewards, log_pi, log_pi_old, log_ref, output,
                                                  clip_eps, beta, G, S, tokens);
}
