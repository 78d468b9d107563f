// Each thread makes several neighbouring outputs from global memory.
#include <cuda_runtime.h>

constexpr int EACH = 4;

__global__ void convolve(const float* input, const float* kernel, float* output, int count,
                         int kernel_size) {
    int first = min((blockIdx.x * blockDim.x + threadIdx.x) * EACH, count - EACH);
    float sums[EACH] = {};
    for (int j = 0; j < kernel_size; ++j)
        for (int e = 0; e < EACH; ++e) sums[e] += input[first + e + j] * kernel[j];
    for (int e = 0; e < EACH; ++e) output[first + e] = sums[e];
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_size,
                      int kernel_size) {
    int count = input_size - kernel_size + 1;
    convolve<<<(count + 256 * EACH - 1) / (256 * EACH), 256>>>(input, kernel, output, count,
                                                               kernel_size);
}
