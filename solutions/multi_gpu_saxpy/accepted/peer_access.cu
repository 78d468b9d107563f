// With peer access, each GPU's kernel reads and writes GPU 0's memory directly.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int GPUS = 4;

__global__ void saxpy(const float* x, float* y, float alpha, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) y[i] = alpha * x[i] + y[i];
}

extern "C" void solve(const float* x, float* y, float alpha, int N) {
    for (int gpu = 0; gpu < GPUS; ++gpu) {
        cudaSetDevice(gpu);
        if (gpu != 0) cudaDeviceEnablePeerAccess(0, 0);
        const int begin = gpu * N / GPUS, count = (gpu + 1) * N / GPUS - begin;
        if (count > 0)
            saxpy<<<(count + BLOCK - 1) / BLOCK, BLOCK>>>(x + begin, y + begin, alpha, count);
    }

    for (int gpu = 0; gpu < GPUS; ++gpu) {
        cudaSetDevice(gpu);
        cudaDeviceSynchronize();
        if (gpu != 0) cudaDeviceDisablePeerAccess(0);
    }
    cudaSetDevice(0);
}
