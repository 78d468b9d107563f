// One thread for each output. Multiplying by sqrt(1/2) avoids a division.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr float SQRT_HALF = 0.70710678f;

__global__ void geglu(const float* input, float* output, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= N / 2) return;
    float gate = input[N / 2 + i];
    output[i] = input[i] * 0.5f * gate * (1.0f + erff(gate * SQRT_HALF));
}

extern "C" void solve(const float* input, float* output, int N) {
    geglu<<<(N / 2 + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, N);
}
