// A thread for each output element, which works out every score twice.
#include <cuda_runtime.h>

__device__ float score(const float* q, const float* k, int d) {
    float sum = 0;
    for (int c = 0; c < d; ++c) sum += q[c] * k[c];
    return sum / sqrtf(d);
}

__global__ void attend(const float* Q, const float* K, const float* V, float* output,
                       int M, int N, int d) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M * d) return;
    const float* q = Q + i / d * d;
    float top = -INFINITY, sum = 0, total = 0;
    for (int j = 0; j < N; ++j) top = fmaxf(top, score(q, K + j * d, d));
    for (int j = 0; j < N; ++j) {
        float weight = expf(score(q, K + j * d, d) - top);
        sum += weight;
        total += weight * V[j * d + i % d];
    }
    output[i] = total / sum;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int N,
                      int d) {
    attend<<<(M * d + 255) / 256, 256>>>(Q, K, V, output, M, N, d);
}
