// A warp goes through the keys with an online softmax.
#include <cuda_runtime.h>

constexpr int WARPS = 4;

__device__ float warp_sum(float mine) {
    for (int d = 16; d > 0; d /= 2) mine += __shfl_xor_sync(~0u, mine, d);
    return mine;
}

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int N,
                       int d) {
    int i = blockIdx.x * WARPS + threadIdx.x / 32, lane = threadIdx.x % 32;
    float q[4], sums[4] = {}, top = -1e30f, total = 0.0f;
    for (int e = 0; e < 4; ++e) q[e] = Q[i * d + e * 32 + lane] * rsqrtf(d);
    for (int j = 0; j < N; ++j) {
        float score = 0.0f;
        for (int e = 0; e < 4; ++e) score += q[e] * K[j * d + e * 32 + lane];
        score = warp_sum(score);
        float higher = fmaxf(top, score), shrink = expf(top - higher),
              weight = expf(score - higher);
        for (int e = 0; e < 4; ++e) sums[e] = sums[e] * shrink + weight * V[j * d + e * 32 + lane];
        total = total * shrink + weight, top = higher;
    }
    for (int e = 0; e < 4; ++e) output[i * d + e * 32 + lane] = sums[e] / total;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int N,
                      int d) {
    attend<<<M / WARPS, 32 * WARPS>>>(Q, K, V, output, N, d);
}
