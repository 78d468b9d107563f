// Odd-even transposition, until the host hears of a round with no swap.
#include <cuda_runtime.h>

__global__ void exchange(float* data, int N, int phase, int* swapped) {
    int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + phase;
    if (i + 1 < N && data[i] > data[i + 1]) {
        float larger = data[i];
        data[i] = data[i + 1];
        data[i + 1] = larger;
        atomicExch(swapped, 1);
    }
}

extern "C" void solve(float* data, int N) {
    int* swapped;
    cudaMalloc(&swapped, sizeof(int));
    for (int again = 1; again;) {
        cudaMemset(swapped, 0, sizeof(int));
        exchange<<<N / 512 + 1, 256>>>(data, N, 0, swapped);
        exchange<<<N / 512 + 1, 256>>>(data, N, 1, swapped);
        cudaMemcpy(&again, swapped, sizeof(int), cudaMemcpyDeviceToHost);
    }
    cudaFree(swapped);
}
