// Each thread counts the kept elements before its own.
#include <cuda_runtime.h>

__global__ void compact(const float* A, int N, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N || A[i] <= 0) return;
    int place = 0;
    for (int j = 0; j < i; ++j) place += A[j] > 0;
    out[place] = A[i];
}

extern "C" void solve(const float* A, int N, float* out) {
    compact<<<(N + 255) / 256, 256>>>(A, N, out);
}
