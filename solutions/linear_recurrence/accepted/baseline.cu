// A thread for each row, which takes the steps in order.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void scan_rows(const float* a, const float* x, float* h, int B, int L) {
    int row = blockIdx.x * BLOCK + threadIdx.x;
    if (row >= B) return;
    float state = 0.0f;
    for (int i = row * L; i < (row + 1) * L; ++i) {
        state = a[i] * state + x[i];
        h[i] = state;
    }
}

extern "C" void solve(const float* a, const float* x, float* h, int B, int L) {
    scan_rows<<<(B + BLOCK - 1) / BLOCK, BLOCK>>>(a, x, h, B, L);
}
