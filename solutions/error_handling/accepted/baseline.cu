// Each step runs only if no earlier step failed, and every path ends in the same clean-up.
#include <cuda_runtime.h>

__global__ void square(const float* input, float* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) output[i] = input[i] * input[i];
}

extern "C" cudaError_t solve(const float* input, float* output, int N) {
    const size_t bytes = N * sizeof(float);
    float *in = nullptr, *out = nullptr;
    cudaError_t status = cudaMalloc(&in, bytes);
    if (status == cudaSuccess) status = cudaMalloc(&out, bytes);
    if (status == cudaSuccess) status = cudaMemcpy(in, input, bytes, cudaMemcpyHostToDevice);
    if (status == cudaSuccess) {
        square<<<(N + 255) / 256, 256>>>(in, out, N);
        status = cudaGetLastError();  // a launch returns nothing
    }
    if (status == cudaSuccess) status = cudaMemcpy(output, out, bytes, cudaMemcpyDeviceToHost);
    cudaFree(in);  // freeing nullptr does nothing
    cudaFree(out);
    return status;
}
