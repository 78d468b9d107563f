// Every thread adds to the same address, so the additions happen one at a time.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__device__ float square(float x) { return x * x; }

__global__ void mean_squared_error(const float* predictions, const float* targets, float* mse,
                                   int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) atomicAdd(mse, square(predictions[i] - targets[i]) / N);
}

extern "C" void solve(const float* predictions, const float* targets, float* mse, int N) {
    mean_squared_error<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(predictions, targets, mse, N);
}
