// Floyd-Warshall, with one launch for each k and one thread for each pair.
#include <cuda_runtime.h>

__global__ void relax(float* output, int N, int k) {
    int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N || j >= N) return;
    float through = output[i * N + k] + output[k * N + j];
    // This is never true in row k or column k, which the other threads read.
    if (through < output[i * N + j]) output[i * N + j] = through;
}

extern "C" void solve(const float* dist, float* output, int N) {
    cudaMemcpy(output, dist, sizeof(float) * N * N, cudaMemcpyDeviceToDevice);
    dim3 block(32, 8), grid((N + 31) / 32, (N + 7) / 8);
    for (int k = 0; k < N; ++k) relax<<<grid, block>>>(output, N, k);
}
