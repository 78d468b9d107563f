// One thread for each element, and one layer of the grid for each product. The sum is a float.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

__global__ void multiply(const half* A, const half* B, half* C, int M, int N, int K) {
    int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M || j >= N) return;
    A += blockIdx.z * M * K;
    B += blockIdx.z * K * N;
    C += blockIdx.z * M * N;
    float sum = 0.0f;
    for (int k = 0; k < K; ++k) sum += __half2float(A[i * K + k]) * __half2float(B[k * N + j]);
    C[i * N + j] = __float2half(sum);
}

extern "C" void solve(const half* A, const half* B, half* C, int BATCH, int M, int N, int K) {
    multiply<<<dim3((N + 31) / 32, (M + 7) / 8, BATCH), dim3(32, 8)>>>(A, B, C, M, N, K);
}
