// With one thread per column the loads coalesce. But 1024 threads are only four blocks, and each
// thread reads its rows one after another.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void normalize_columns(const float* input, const float* gamma, const float* beta,
                                  float* output, int N, int C, float eps) {
    int j = blockIdx.x * BLOCK + threadIdx.x;
    if (j >= C) return;
    float sum = 0.0f, squares = 0.0f;
    for (int i = 0; i < N; ++i) sum += input[i * C + j];
    float mean = sum / N;
    for (int i = 0; i < N; ++i) squares += (input[i * C + j] - mean) * (input[i * C + j] - mean);
    float deviation = sqrtf(squares / N + eps);
    for (int i = 0; i < N; ++i)
        output[i * C + j] = gamma[j] * (input[i * C + j] - mean) / deviation + beta[j];
}

extern "C" void solve(const float* input, const float* gamma, const float* beta, float* output,
                      int N, int C, float eps) {
    normalize_columns<<<(C + BLOCK - 1) / BLOCK, BLOCK>>>(input, gamma, beta, output, N, C, eps);
}
