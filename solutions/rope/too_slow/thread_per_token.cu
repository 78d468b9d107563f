// One thread rotates a whole row. The lanes of a warp are then a row apart, so every access touches
// 32 cache lines.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void rotate(const float* Q, const float* cos, const float* sin, float* output, int M,
                       int D) {
    int row = blockIdx.x * BLOCK + threadIdx.x, half = D / 2;
    if (row >= M) return;
    for (int j = 0; j < D; ++j) {
        int at = row * D + j;
        float partner = j < half ? -Q[at + half] : Q[at - half];
        output[at] = Q[at] * cos[at] + partner * sin[at];
    }
}

extern "C" void solve(float* Q, float* cos, float* sin, float* output, int M, int D) {
    rotate<<<(M + BLOCK - 1) / BLOCK, BLOCK>>>(Q, cos, sin, output, M, D);
}
