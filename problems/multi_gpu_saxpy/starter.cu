#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int GPUS = 4;

__global__ void saxpy(const float* x, float* y, float alpha, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) y[i] = alpha * x[i] + y[i];
}

// x and y are in the memory of GPU 0, which is the current GPU.
extern "C" void solve(const float* x, float* y, float alpha, int N) {
    // This is right, but GPU 0 does all of the work. Give each GPU a quarter of it.
    saxpy<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(x, y, alpha, N);
}
