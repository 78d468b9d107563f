// Mistake: gamma^(n - m) is split into gamma^n * gamma^-m. In a long sequence that is 0 * infinity.
#include <cuda_runtime.h>
#include <math.h>

constexpr int BLOCK = 128;

__device__ float dot(const float* a, const float* b, int count) {
    float sum = 0.0f;
    for (int c = 0; c < count; ++c) sum += a[c] * b[c];
    return sum;
}

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int d,
                       float gamma) {
    extern __shared__ float weights[];
    int n = blockIdx.x;
    for (int m = threadIdx.x; m <= n; m += BLOCK)
        weights[m] = powf(gamma, n) * powf(gamma, -m) * dot(Q + n * d, K + m * d, d) / sqrtf(d);
    __syncthreads();
    for (int c = threadIdx.x; c < d; c += BLOCK) {
        float sum = 0.0f;
        for (int m = 0; m <= n; ++m) sum += weights[m] * V[m * d + c];
        output[n * d + c] = sum;
    }
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int seq_len,
                      int d_model, float gamma) {
    attend<<<seq_len, BLOCK, seq_len * sizeof(float)>>>(Q, K, V, output, d_model, gamma);
}
