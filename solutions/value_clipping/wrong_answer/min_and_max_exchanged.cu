// Mistake: lo is the smallest value allowed, but applying it needs fmaxf, not fminf. With the two
// swapped, every output is hi.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void clip(const float* input, float* output, float lo, float hi, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) output[i] = fmaxf(fminf(input[i], lo), hi);
}

extern "C" void solve(const float* input, float* output, float lo, float hi, int N) {
    clip<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, lo, hi, N);
}
