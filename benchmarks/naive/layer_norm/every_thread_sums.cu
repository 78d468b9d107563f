// Each thread finds its row's mean and variance for itself.
#include <cuda_runtime.h>

__global__ void normalize(const float* input, const float* weight, const float* bias,
                          float* output, int N, int C, float eps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N * C) return;
    const float* row = input + i / C * C;
    float mean = 0, squares = 0;
    for (int j = 0; j < C; ++j) mean += row[j];
    mean /= C;
    for (int j = 0; j < C; ++j) squares += (row[j] - mean) * (row[j] - mean);
    output[i] = weight[i % C] * (input[i] - mean) / sqrtf(squares / C + eps) + bias[i % C];
}

extern "C" void solve(const float* input, const float* weight, const float* bias, float* output,
                      int N, int C, float eps) {
    normalize<<<(N * C + 255) / 256, 256>>>(input, weight, bias, output, N, C, eps);
}
