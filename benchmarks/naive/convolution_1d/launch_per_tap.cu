// A launch for each weight adds its share to every output.
#include <cuda_runtime.h>

__global__ void add_tap(const float* input, const float* kernel, float* output, int count, int j) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) output[i] = (j ? output[i] : 0) + input[i + j] * kernel[j];
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_size,
                      int kernel_size) {
    int count = input_size - kernel_size + 1;
    for (int j = 0; j < kernel_size; ++j)
        add_tap<<<(count + 255) / 256, 256>>>(input, kernel, output, count, j);
}
