// Every thread works out the whole sum, and the first one is kept.
#include <cuda_runtime.h>

__global__ void dot(const float* A, const float* B, float* sums, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    float sum = 0;
    for (int j = 0; j < N; ++j) sum += A[j] * B[j];
    sums[i] = sum;
}

extern "C" void solve(const float* A, const float* B, float* result, int N) {
    float* sums;
    cudaMalloc(&sums, N * sizeof(float));
    dot<<<(N + 255) / 256, 256>>>(A, B, sums, N);
    cudaMemcpy(result, sums, sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(sums);
}
