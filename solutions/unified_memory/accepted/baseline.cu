// The host and the device use the same pointer. The pages move when they are accessed.
#include <cuda_runtime.h>

__global__ void square(const float* input, float* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) output[i] = input[i] * input[i];
}

extern "C" float* solve(const float* input, int N) {
    float* data;
    cudaMallocManaged(&data, N * sizeof(float));
    for (int i = 0; i < N; ++i) data[i] = input[i];
    square<<<(N + 255) / 256, 256>>>(data, data, N);
    cudaDeviceSynchronize();  // no copy waits for the kernel here
    return data;
}
