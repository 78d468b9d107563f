// Each thread adds up all the squares for itself.
#include <cuda_runtime.h>

__global__ void normalize(const float* x, float gamma, float beta, float* y, int N, float eps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    float sum = 0;
    for (int j = 0; j < N; ++j) sum += x[j] * x[j];
    y[i] = gamma * x[i] / sqrtf(sum / N + eps) + beta;
}

extern "C" void solve(const float* input, float gamma, float beta, float* output, int N,
                      float eps) {
    normalize<<<(N + 255) / 256, 256>>>(input, gamma, beta, output, N, eps);
}
