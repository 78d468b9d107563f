// A cudaMemcpy for each element, both ways.
#include <cuda_runtime.h>

__global__ void add(float* a, const float* b, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) a[i] += b[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    float *a, *b;
    cudaMalloc(&a, N * sizeof(float));
    cudaMalloc(&b, N * sizeof(float));
    for (int i = 0; i < N; ++i) {
        cudaMemcpy(a + i, A + i, sizeof(float), cudaMemcpyHostToDevice);
        cudaMemcpy(b + i, B + i, sizeof(float), cudaMemcpyHostToDevice);
    }
    add<<<(N + 255) / 256, 256>>>(a, b, N);
    for (int i = 0; i < N; ++i) cudaMemcpy(C + i, a + i, sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(a);
    cudaFree(b);
}
