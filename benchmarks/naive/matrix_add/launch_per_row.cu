// A launch and a wait for each row.
#include <cuda_runtime.h>

__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    for (int row = 0; row < N; ++row) {
        add<<<(N + 255) / 256, 256>>>(A + row * N, B + row * N, C + row * N, N);
        cudaDeviceSynchronize();
    }
}
