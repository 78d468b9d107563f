// A thread for each product, which it adds atomically.
#include <cuda_runtime.h>

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    int row = blockIdx.y, col = blockIdx.z, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (j < N) atomicAdd(&C[row * K + col], A[row * N + j] * B[j * K + col]);
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    cudaMemset(C, 0, M * K * sizeof(float));
    multiply<<<dim3((N + 255) / 256, M, K), 256>>>(A, B, C, M, N, K);
}
