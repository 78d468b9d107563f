// One thread for each element. Neighbouring threads access neighbouring floats, so a warp's 32
// accesses merge into four 32-byte sectors, and every fetched byte is used.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(A, B, C, N);
}
