// Mistake: the loop over k is inside the kernel. The barrier holds only one block, so other blocks
// read distances from steps that have not finished.
#include <cuda_runtime.h>

__global__ void relax(float* output, int N) {
    int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < N; ++k) {
        if (i < N && j < N) {
            float through = output[i * N + k] + output[k * N + j];
            if (through < output[i * N + j]) output[i * N + j] = through;
        }
        __syncthreads();
    }
}

extern "C" void solve(const float* dist, float* output, int N) {
    cudaMemcpy(output, dist, sizeof(float) * N * N, cudaMemcpyDeviceToDevice);
    relax<<<dim3((N + 31) / 32, (N + 7) / 8), dim3(32, 8)>>>(output, N);
}
