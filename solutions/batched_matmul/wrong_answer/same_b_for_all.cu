// Mistake: A and C advance with the batch index, but B does not. Only the first product is right.
#include <cuda_runtime.h>

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M || j >= N) return;
    int row = blockIdx.z * M + i;
    float sum = 0.0f;
    for (int k = 0; k < K; ++k) sum += A[row * K + k] * B[k * N + j];
    C[row * N + j] = sum;
}

extern "C" void solve(const float* A, const float* B, float* C, int BATCH, int M, int N, int K) {
    multiply<<<dim3((N + 31) / 32, (M + 7) / 8, BATCH), dim3(32, 8)>>>(A, B, C, M, N, K);
}
