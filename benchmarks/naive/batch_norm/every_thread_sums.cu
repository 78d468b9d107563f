// Each thread finds its column's mean and variance for itself.
#include <cuda_runtime.h>

__global__ void normalize(const float* input, const float* gamma, const float* beta,
                          float* output, int N, int C, float eps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N * C) return;
    const float* column = input + i % C;
    float mean = 0, squares = 0;
    for (int j = 0; j < N; ++j) mean += column[j * C];
    mean /= N;
    for (int j = 0; j < N; ++j) squares += (column[j * C] - mean) * (column[j * C] - mean);
    output[i] = gamma[i % C] * (input[i] - mean) / sqrtf(squares / N + eps) + beta[i % C];
}

extern "C" void solve(const float* input, const float* gamma, const float* beta, float* output,
                      int N, int C, float eps) {
    normalize<<<(N * C + 255) / 256, 256>>>(input, gamma, beta, output, N, C, eps);
}
