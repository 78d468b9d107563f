// A block copies its part of the input, and the halo after it, into shared memory. There, a warp
// can read from any offset in one pass. Each thread computes several outputs, so one load of a tap
// is used for all of them.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int EACH = 4;
constexpr int TILE = BLOCK * EACH;
constexpr int MAX_TAPS = 2047;

__global__ void convolve(const float* input, const float* kernel, float* output, int input_size,
                         int kernel_size) {
    __shared__ float window[TILE + MAX_TAPS - 1];
    __shared__ float taps[MAX_TAPS];
    int first = blockIdx.x * TILE;
    for (int i = threadIdx.x; i < TILE + kernel_size - 1; i += BLOCK) {
        window[i] = first + i < input_size ? input[first + i] : 0.0f;
    }
    for (int j = threadIdx.x; j < kernel_size; j += BLOCK) taps[j] = kernel[j];
    __syncthreads();

    float sums[EACH] = {};
    for (int j = 0; j < kernel_size; ++j) {
        float tap = taps[j];
        for (int e = 0; e < EACH; ++e) sums[e] += window[threadIdx.x + e * BLOCK + j] * tap;
    }
    for (int e = 0; e < EACH; ++e) {
        int i = first + threadIdx.x + e * BLOCK;
        if (i <= input_size - kernel_size) output[i] = sums[e];
    }
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_size,
                      int kernel_size) {
    int output_size = input_size - kernel_size + 1;
    convolve<<<(output_size + TILE - 1) / TILE, BLOCK>>>(input, kernel, output, input_size,
                                                         kernel_size);
}
