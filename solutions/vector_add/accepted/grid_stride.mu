// A grid-stride loop in MUSA. The grid's size is limited, and each thread steps by the size of the
// whole grid. So neighbouring threads still access neighbouring floats in every iteration.
#include <musa_runtime.h>

constexpr int BLOCK = 256;
constexpr int MAX_BLOCKS = 4096;

__global__ void add(const float* A, const float* B, float* C, int N) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x) {
        C[i] = A[i] + B[i];
    }
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    int blocks = (N + BLOCK - 1) / BLOCK;
    add<<<min(blocks, MAX_BLOCKS), BLOCK>>>(A, B, C, N);
    musaDeviceSynchronize();
}
