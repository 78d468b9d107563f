// Far below zero, expf(-x) overflows. 1 / infinity is then 0, which is the correct answer.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void sigmoid(const float* input, float* output, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) output[i] = 1.0f / (1.0f + expf(-input[i]));
}

extern "C" void solve(const float* input, float* output, int N) {
    sigmoid<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, N);
}
