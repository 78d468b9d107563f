// Mistake: above 88.7 the exponential is infinite, so this divides infinity by infinity.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void sigmoid(const float* input, float* output, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= N) return;
    float e = expf(input[i]);
    output[i] = e / (1.0f + e);
}

extern "C" void solve(const float* input, float* output, int N) {
    sigmoid<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, N);
}
