// Each byte moves once and every sector is used completely, so no other version can be much faster.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void saxpy(float a, const float* x, float* y, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) y[i] = a * x[i] + y[i];
}

extern "C" void solve(float a, const float* x, float* y, int N) {
    saxpy<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(a, x, y, N);
}
