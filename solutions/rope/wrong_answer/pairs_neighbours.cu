// Mistake: this pairs columns 0 and 1, 2 and 3, and so on. Some models do use that layout, but here
// column j is paired with j + D/2. The two agree only when D is 2.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void rotate(const float* Q, const float* cos, const float* sin, float* output, int M,
                       int D) {
    int at = blockIdx.x * BLOCK + threadIdx.x;
    if (at >= M * D) return;
    float partner = at % 2 == 0 ? -Q[at + 1] : Q[at - 1];
    output[at] = Q[at] * cos[at] + partner * sin[at];
}

extern "C" void solve(float* Q, float* cos, float* sin, float* output, int M, int D) {
    rotate<<<(M * D + BLOCK - 1) / BLOCK, BLOCK>>>(Q, cos, sin, output, M, D);
}
