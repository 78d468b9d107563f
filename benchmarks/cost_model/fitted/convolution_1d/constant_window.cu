// The input is staged in shared memory. The taps are in constant memory, or staged too.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int EACH = 1;
constexpr int NEIGHBOURS = 0;  // whether a thread's outputs are next to each other
constexpr int CONSTANT = 1;

__constant__ float fixed_taps[2048];

__global__ void convolve(const float* input, const float* kernel, float* output, int input_size,
                         int kernel_size) {
    __shared__ float staged_taps[2048];
    extern __shared__ float window[];
    const int start = blockIdx.x * BLOCK * EACH;
    for (int i = threadIdx.x; i < BLOCK * EACH + kernel_size - 1; i += BLOCK)
        window[i] = start + i < input_size ? input[start + i] : 0;
    if (!CONSTANT)
        for (int j = threadIdx.x; j < kernel_size; j += BLOCK) staged_taps[j] = kernel[j];
    __syncthreads();

    const int first = threadIdx.x * (NEIGHBOURS ? EACH : 1), step = NEIGHBOURS ? 1 : BLOCK;
    float sums[EACH] = {};
    for (int j = 0; j < kernel_size; ++j) {
        const float tap = CONSTANT ? fixed_taps[j] : staged_taps[j];
        for (int e = 0; e < EACH; ++e) sums[e] += window[first + e * step + j] * tap;
    }
    for (int e = 0; e < EACH; ++e)
        if (int i = start + first + e * step; i <= input_size - kernel_size) output[i] = sums[e];
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_size,
                      int kernel_size) {
    const int tile = BLOCK * EACH, blocks = (input_size - kernel_size + tile) / tile;
    if (CONSTANT)
        cudaMemcpyToSymbol(fixed_taps, kernel, 4 * kernel_size, 0, cudaMemcpyDeviceToDevice);
    convolve<<<blocks, BLOCK, 4 * (tile + kernel_size)>>>(input, kernel, output, input_size,
                                                          kernel_size);
}
