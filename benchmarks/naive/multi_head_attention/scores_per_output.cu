// A thread for each output element, which works out every score twice.
#include <cuda_runtime.h>

__device__ float score(const float* q, const float* k, int d) {
    float sum = 0;
    for (int c = 0; c < d; ++c) sum += q[c] * k[c];
    return sum / sqrtf(d);
}

__global__ void attend(const float* Q, const float* K, const float* V, float* output,
                       int N, int d_model, int d) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N * d_model) return;
    const float* q = Q + i / d * d;
    const float* keys = K + i % d_model / d * d;
    float top = -INFINITY, sum = 0, total = 0;
    for (int j = 0; j < N; ++j) top = fmaxf(top, score(q, keys + j * d_model, d));
    for (int j = 0; j < N; ++j) {
        float weight = expf(score(q, keys + j * d_model, d) - top);
        sum += weight;
        total += weight * V[j * d_model + i % d_model];
    }
    output[i] = total / sum;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int N,
                      int d_model, int h) {
    attend<<<(N * d_model + 255) / 256, 256>>>(Q, K, V, output, N, d_model, d_model / h);
}
