// Wrong for N > 2^21: the host fills the staging buffer with the second chunk while the
// asynchronous copy of the first chunk may still be reading it.
#include <cuda_runtime.h>

#include <cstring>

__global__ void square(float* data, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) data[i] *= data[i];
}

extern "C" void solve(const float* input, float* output, int N) {
    int chunk = min(N, 1 << 21);
    float *staging, *data;
    cudaMallocHost(&staging, chunk * sizeof(float));
    cudaMalloc(&data, N * sizeof(float));
    for (int first = 0; first < N; first += chunk) {
        size_t bytes = min(chunk, N - first) * sizeof(float);
        memcpy(staging, input + first, bytes);
        cudaMemcpyAsync(data + first, staging, bytes, cudaMemcpyHostToDevice);
    }
    square<<<(N + 255) / 256, 256>>>(data, N);
    for (int first = 0; first < N; first += chunk) {
        size_t bytes = min(chunk, N - first) * sizeof(float);
        cudaMemcpy(staging, data + first, bytes, cudaMemcpyDeviceToHost);
        memcpy(output + first, staging, bytes);
    }
    cudaFree(data);
    cudaFreeHost(staging);
}
