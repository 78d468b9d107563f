// A launch and a wait for each element.
#include <cuda_runtime.h>

__global__ void add(const float* A, const float* B, float* C, int i) { C[i] = A[i] + B[i]; }

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    for (int i = 0; i < N; ++i) {
        add<<<1, 1>>>(A, B, C, i);
        cudaDeviceSynchronize();
    }
}
