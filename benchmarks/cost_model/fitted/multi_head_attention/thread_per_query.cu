// Each thread keeps its query and its sums in arrays that it indexes with a loop's counter.
#include <cuda_runtime.h>

constexpr int BLOCK = 64;

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int N,
                       int d_model, int d_k) {
    int i = blockIdx.x * BLOCK + threadIdx.x, first = blockIdx.y * d_k;
    float q[128], sums[128], total = 0.0f;
    for (int c = 0; c < d_k; ++c) q[c] = Q[i * d_model + first + c], sums[c] = 0.0f;
    for (int j = 0; j < N; ++j) {
        float score = 0.0f;
        for (int c = 0; c < d_k; ++c) score += q[c] * K[j * d_model + first + c];
        float weight = expf(score * rsqrtf(d_k));
        total += weight;
        for (int c = 0; c < d_k; ++c) sums[c] += weight * V[j * d_model + first + c];
    }
    for (int c = 0; c < d_k; ++c) output[i * d_model + first + c] = sums[c] / total;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int N,
                      int d_model, int h) {
    attend<<<dim3(N / BLOCK, h), BLOCK>>>(Q, K, V, output, N, d_model, d_model / h);
}
