// Mistake: a hidden key gets a score of 0. Its weight is then exp(0), not 0, so later tokens affect
// every row except the last.
#include <cuda_runtime.h>
#include <float.h>

constexpr int BLOCK = 256;

__device__ float dot(const float* a, const float* b, int count) {
    float sum = 0.0f;
    for (int c = 0; c < count; ++c) sum += a[c] * b[c];
    return sum;
}

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int M,
                       int d) {
    int at = blockIdx.x * BLOCK + threadIdx.x, i = at / d, c = at % d;
    if (i >= M) return;
    auto score = [=](int j) { return j <= i ? dot(Q + i * d, K + j * d, d) / sqrtf(d) : 0.0f; };
    float top = -FLT_MAX, total = 0.0f, sum = 0.0f;
    for (int j = 0; j < M; ++j) top = fmaxf(top, score(j));
    for (int j = 0; j < M; ++j) {
        float weight = expf(score(j) - top);
        total += weight;
        sum += weight * V[j * d + c];
    }
    output[at] = sum / total;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int d) {
    attend<<<(M * d + BLOCK - 1) / BLOCK, BLOCK>>>(Q, K, V, output, M, d);
}
