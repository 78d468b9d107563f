// One thread does everything.
#include <cuda_runtime.h>

__device__ float score(const float* q, const float* k, int d) {
    float sum = 0;
    for (int c = 0; c < d; ++c) sum += q[c] * k[c];
    return sum / sqrtf(d);
}

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int M, int N,
                       int d) {
    for (int i = 0; i < M; ++i) {
        float top = -INFINITY, sum = 0, *out = output + i * d;
        for (int j = 0; j < N; ++j) top = fmaxf(top, score(Q + i * d, K + j * d, d));
        for (int c = 0; c < d; ++c) out[c] = 0;
        for (int j = 0; j < N; ++j) {
            float weight = expf(score(Q + i * d, K + j * d, d) - top);
            sum += weight;
            for (int c = 0; c < d; ++c) out[c] += weight * V[j * d + c];
        }
        for (int c = 0; c < d; ++c) out[c] /= sum;
    }
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int N,
                      int d) {
    attend<<<1, 1>>>(Q, K, V, output, M, N, d);
}
