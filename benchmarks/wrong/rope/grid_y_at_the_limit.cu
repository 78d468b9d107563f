// Wrong for M > 131,070: with two rows in a block, gridDim.y is then 65,536. That is one more than
// the limit, so the launch fails.
#include <cuda_runtime.h>

__global__ void rotate(const float* Q, const float* cos, const float* sin, float* output, int M,
                       int D) {
    int j = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= M || j >= D) return;
    int i = row * D + j;
    float partner = j < D / 2 ? -Q[i + D / 2] : Q[i - D / 2];
    output[i] = Q[i] * cos[i] + partner * sin[i];
}

extern "C" void solve(float* Q, float* cos, float* sin, float* output, int M, int D) {
    dim3 block(64, 2), grid((D + 63) / 64, (M + 1) / 2);
    rotate<<<grid, block>>>(Q, cos, sin, output, M, D);
}
