// Each thread counts the elements that come before its own.
#include <cuda_runtime.h>

__global__ void place(const float* in, float* out, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    int rank = 0;
    for (int j = 0; j < N; ++j) rank += in[j] < in[i] || (in[j] == in[i] && j < i);
    out[rank] = in[i];
}

extern "C" void solve(float* data, int N) {
    float* copy;
    cudaMalloc(&copy, N * sizeof(float));
    cudaMemcpy(copy, data, N * sizeof(float), cudaMemcpyDeviceToDevice);
    place<<<(N + 255) / 256, 256>>>(copy, data, N);
    cudaFree(copy);
}
