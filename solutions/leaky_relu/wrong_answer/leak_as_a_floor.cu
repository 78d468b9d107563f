// Mistake: this computes max(x, 0.01). But 0.01 is a slope, and must multiply x.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void leaky_relu(const float* input, float* output, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) output[i] = fmaxf(input[i], 0.01f);
}

extern "C" void solve(const float* input, float* output, int N) {
    leaky_relu<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, N);
}
