// One load and one store per element. The sigmoid stays in a register.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void silu(const float* input, float* output, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= N) return;
    float x = input[i];
    output[i] = x / (1.0f + expf(-x));
}

extern "C" void solve(const float* input, float* output, int N) {
    silu<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, N);
}
