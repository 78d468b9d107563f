// One thread for each token. Each block adds its own share of the mean.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__device__ float objective(float advantage, float log_pi, float log_pi_old, float clip_eps) {
    float ratio = expf(log_pi - log_pi_old);
    float clipped = fminf(fmaxf(ratio, 1.0f - clip_eps), 1.0f + clip_eps);
    return fminf(ratio * advantage, clipped * advantage);
}

__global__ void loss(const float* advantages, const float* log_pi, const float* log_pi_old,
                     float* output, float clip_eps, int tokens) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    partial[t] = i < tokens ? objective(advantages[i], log_pi[i], log_pi_old[i], clip_eps) : 0.0f;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(output, -partial[0] / tokens);
}

extern "C" void solve(const float* advantages, const float* log_pi, const float* log_pi_old,
                      float* output, float clip_eps, int B, int S) {
    int tokens = B * S, blocks = (tokens + BLOCK - 1) / BLOCK;
    loss<<<blocks, BLOCK>>>(advantages, log_pi, log_pi_old, output, clip_eps, tokens);
}
