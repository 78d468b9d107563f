// Mistake: dividing by sqrt(d) makes typical scores small, but does not limit them. Above 88, expf
// gives infinity, and the output is infinity divided by infinity.
#include <cuda_runtime.h>
#include <float.h>

constexpr int BLOCK = 256;

__device__ float dot(const float* a, const float* b, int count) {
    float sum = 0.0f;
    for (int c = 0; c < count; ++c) sum += a[c] * b[c];
    return sum;
}

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int M, int N,
                       int d) {
    int at = blockIdx.x * BLOCK + threadIdx.x, i = at / d, c = at % d;
    if (i >= M) return;
    float total = 0.0f, sum = 0.0f;
    for (int j = 0; j < N; ++j) {
        float weight = expf(dot(Q + i * d, K + j * d, d) / sqrtf(d));
        total += weight;
        sum += weight * V[j * d + c];
    }
    output[at] = sum / total;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int N,
                      int d) {
    attend<<<(M * d + BLOCK - 1) / BLOCK, BLOCK>>>(Q, K, V, output, M, N, d);
}
