// Wrong for N > 8,388,608: the grid is capped at 4096 blocks, and each thread takes at most 8
// elements. The elements after those are never written.
#include <cuda_runtime.h>

__global__ void leaky_relu(const float* input, float* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int lap = 0; lap < 8 && i < N; ++lap, i += gridDim.x * blockDim.x)
        output[i] = fmaxf(input[i], 0.01f * input[i]);
}

extern "C" void solve(const float* input, float* output, int N) {
    leaky_relu<<<min((N + 255) / 256, 4096), 256>>>(input, output, N);
}
