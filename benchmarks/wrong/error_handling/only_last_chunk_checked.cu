// Wrong for N > 262,144, when the copy of any chunk but the last fails: the loop goes on and
// overwrites the status, so solve does not stop at the failure.
#include <cuda_runtime.h>

__global__ void square(float* data, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) data[i] *= data[i];
}

extern "C" cudaError_t solve(const float* input, float* output, int N) {
    constexpr int CHUNK = 1 << 18;
    float* data;
    cudaError_t status = cudaMalloc(&data, N * sizeof(float));
    if (status != cudaSuccess) return status;
    for (int first = 0; first < N; first += CHUNK) {
        size_t bytes = min(CHUNK, N - first) * sizeof(float);
        status = cudaMemcpy(data + first, input + first, bytes, cudaMemcpyHostToDevice);
    }
    if (status == cudaSuccess) {
        square<<<(N + 255) / 256, 256>>>(data, N);
        status = cudaGetLastError();
    }
    if (status == cudaSuccess)
        status = cudaMemcpy(output, data, N * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(data);
    return status;
}
