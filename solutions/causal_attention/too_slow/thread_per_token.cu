// One thread per token gives only 16 blocks. The last block has the longest rows, and continues
// alone after the others have finished.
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
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= M) return;
    float top = -FLT_MAX, total = 0.0f, sums[128] = {};
    for (int j = 0; j <= i; ++j) {
        float score = dot(Q + i * d, K + j * d, d) / sqrtf(d), old = top;
        top = fmaxf(top, score);
        float shrink = expf(old - top), weight = expf(score - top);
        total = total * shrink + weight;
        for (int c = 0; c < d; ++c) sums[c] = sums[c] * shrink + weight * V[j * d + c];
    }
    for (int c = 0; c < d; ++c) output[i * d + c] = sums[c] / total;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int d) {
    attend<<<(M + BLOCK - 1) / BLOCK, BLOCK>>>(Q, K, V, output, M, d);
}
