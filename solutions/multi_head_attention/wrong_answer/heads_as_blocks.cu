// Mistake: each head is read as N * d_k consecutive floats. That would be its layout only after a
// transpose. Here the heads are side by side within every row.
#include <cuda_runtime.h>
#include <float.h>

constexpr int BLOCK = 256;

__device__ float dot(const float* a, const float* b, int count) {
    float sum = 0.0f;
    for (int c = 0; c < count; ++c) sum += a[c] * b[c];
    return sum;
}

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int N,
                       int d_k) {
    int at = blockIdx.x * BLOCK + threadIdx.x, i = at / d_k, head = blockIdx.y * N * d_k;
    if (i >= N) return;
    auto score = [=](int j) {
        return dot(Q + head + i * d_k, K + head + j * d_k, d_k) / sqrtf(d_k);
    };
    float top = -FLT_MAX, total = 0.0f, sum = 0.0f;
    for (int j = 0; j < N; ++j) top = fmaxf(top, score(j));
    for (int j = 0; j < N; ++j) {
        float weight = expf(score(j) - top);
        total += weight;
        sum += weight * V[head + j * d_k + at % d_k];
    }
    output[head + at] = sum / total;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int N,
                      int d_model, int h) {
    int d_k = d_model / h;
    attend<<<dim3((N * d_k + BLOCK - 1) / BLOCK, h), BLOCK>>>(Q, K, V, output, N, d_k);
}
