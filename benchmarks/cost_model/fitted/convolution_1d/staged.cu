// The input, the taps, both or neither are in shared memory. STAGE_TAPS = 2 is constant memory.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int STAGE_INPUT = 1;
constexpr int STAGE_TAPS = 1;
constexpr int TAPS_FIRST = 0;

__constant__ float fixed[2048];

__global__ void convolve(const float* __restrict__ input, const float* __restrict__ kernel,
                         float* __restrict__ output, int input_size, int kernel_size) {
    extern __shared__ float room[];
    float* window = room + (TAPS_FIRST ? kernel_size : 0);
    float* taps = room + (TAPS_FIRST ? 0 : BLOCK + kernel_size - 1);
    int first = blockIdx.x * BLOCK, t = threadIdx.x;
    for (int j = t; STAGE_INPUT && j < BLOCK + kernel_size - 1; j += BLOCK)
        window[j] = first + j < input_size ? input[first + j] : 0.0f;
    for (int j = t; STAGE_TAPS == 1 && j < kernel_size; j += BLOCK) taps[j] = kernel[j];
    __syncthreads();
    if (first + t > input_size - kernel_size) return;
    float sum = 0.0f;
    for (int j = 0; j < kernel_size; ++j) {
        float tap = STAGE_TAPS == 2 ? fixed[j] : STAGE_TAPS ? taps[j] : kernel[j];
        sum += (STAGE_INPUT ? window[t + j] : input[first + t + j]) * tap;
    }
    output[first + t] = sum;
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_size,
                      int kernel_size) {
    int count = input_size - kernel_size + 1;
    if (STAGE_TAPS == 2)
        cudaMemcpyToSymbol(fixed, kernel, kernel_size * sizeof(float), 0, cudaMemcpyDeviceToDevice);
    size_t bytes = (BLOCK + 2 * kernel_size) * sizeof(float);
    convolve<<<(count + BLOCK - 1) / BLOCK, BLOCK, bytes>>>(input, kernel, output, input_size,
                                                            kernel_size);
}
