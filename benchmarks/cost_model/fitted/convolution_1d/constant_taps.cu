// The taps are in constant memory, and the input stays in global memory.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int EACH = 1;

__constant__ float taps[2048];

__global__ void convolve(const float* input, float* output, int count, int kernel_size) {
    int first = blockIdx.x * BLOCK * EACH + threadIdx.x;
    float sums[EACH] = {};
    for (int j = 0; j < kernel_size; ++j)
        for (int e = 0; e < EACH; ++e)
            if (first + e * BLOCK < count) sums[e] += input[first + e * BLOCK + j] * taps[j];
    for (int e = 0; e < EACH; ++e)
        if (first + e * BLOCK < count) output[first + e * BLOCK] = sums[e];
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_size,
                      int kernel_size) {
    int count = input_size - kernel_size + 1;
    cudaMemcpyToSymbol(taps, kernel, kernel_size * sizeof(float), 0, cudaMemcpyDeviceToDevice);
    convolve<<<(count + BLOCK * EACH - 1) / (BLOCK * EACH), BLOCK>>>(input, output, count,
                                                                     kernel_size);
}
