// One thread for each output. Neighbouring threads take neighbouring channels, so the loads
// of x coalesce.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void convolve(const float* x, const float* weight, const float* bias, float* output,
                         int count, int L, int D, int K) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= count) return;
    int d = i % D, l = i / D % L;
    float sum = bias[d];
    for (int k = 0; k < K && k <= l; ++k) sum += weight[d * K + k] * x[i - k * D];
    output[i] = sum;
}

extern "C" void solve(const float* x, const float* weight, const float* bias, float* output, int B,
                      int L, int D, int K) {
    int count = B * L * D;
    convolve<<<(count + BLOCK - 1) / BLOCK, BLOCK>>>(x, weight, bias, output, count, L, D, K);
}
