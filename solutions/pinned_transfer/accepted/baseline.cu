// The data passes through one page-locked buffer, which the GPU's copy engine reads directly.
#include <cuda_runtime.h>

#include <cstring>

__global__ void square(const float* input, float* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) output[i] = input[i] * input[i];
}

extern "C" void solve(const float* input, float* output, int N) {
    const size_t bytes = N * sizeof(float);
    float *staging, *data;
    cudaMallocHost(&staging, bytes);
    cudaMalloc(&data, bytes);
    std::memcpy(staging, input, bytes);
    cudaMemcpyAsync(data, staging, bytes, cudaMemcpyHostToDevice);
    square<<<(N + 255) / 256, 256>>>(data, data, N);
    cudaMemcpyAsync(staging, data, bytes, cudaMemcpyDeviceToHost);
    cudaDeviceSynchronize();
    std::memcpy(output, staging, bytes);
    cudaFree(data);
    cudaFreeHost(staging);
}
