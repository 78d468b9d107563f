// The same bytes are needed, but the lanes are 128 bytes apart. So a warp fetches 32 sectors
// instead of 4.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int CHUNK = 32;

__global__ void saxpy(float a, const float* x, float* y, int N) {
    int first = (blockIdx.x * BLOCK + threadIdx.x) * CHUNK;
    for (int i = first; i < first + CHUNK && i < N; ++i) y[i] = a * x[i] + y[i];
}

extern "C" void solve(float a, const float* x, float* y, int N) {
    saxpy<<<(N + BLOCK * CHUNK - 1) / (BLOCK * CHUNK), BLOCK>>>(a, x, y, N);
}
