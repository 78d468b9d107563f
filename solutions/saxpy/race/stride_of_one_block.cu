// Mistake: the loop steps by the size of a block, not of the grid. So each block also processes the
// elements of the later blocks. A plain copy would hide that, but here they are added twice.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void saxpy(float a, const float* x, float* y, int N) {
    for (int i = blockIdx.x * BLOCK + threadIdx.x; i < N; i += blockDim.x) y[i] = a * x[i] + y[i];
}

extern "C" void solve(float a, const float* x, float* y, int N) {
    saxpy<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(a, x, y, N);
}
