// Neighbouring outputs need the same inputs, one tap apart. So a thread computes RUN of them, and
// slides a window of registers along the input. Each loaded value then supplies RUN multiply-adds.
// RUN is odd, which puts the threads of a warp in 32 different banks.
#include <cuda_runtime.h>

constexpr int BLOCK = 128;
constexpr int RUN = 15;
constexpr int TILE = BLOCK * RUN;
constexpr int MAX_TAPS = 2047 + RUN;

__global__ void convolve(const float* input, const float* kernel, float* output, int input_size,
                         int kernel_size) {
    __shared__ float window[TILE + MAX_TAPS];
    __shared__ float taps[MAX_TAPS];
    int first = blockIdx.x * TILE;
    int padded = (kernel_size + RUN - 1) / RUN * RUN;  // zero taps avoid a remainder loop
    for (int i = threadIdx.x; i < TILE + padded; i += BLOCK) {
        window[i] = first + i < input_size ? input[first + i] : 0.0f;
    }
    for (int j = threadIdx.x; j < padded; j += BLOCK) taps[j] = j < kernel_size ? kernel[j] : 0.0f;
    __syncthreads();

    const float* mine = window + threadIdx.x * RUN;
    float held[RUN], sums[RUN] = {};
#pragma unroll
    for (int r = 0; r < RUN; ++r) held[r] = mine[r];
    for (int j = 0; j < padded; j += RUN) {
        // After unrolling, every index is a constant, so sliding the window moves no values.
#pragma unroll
        for (int step = 0; step < RUN; ++step) {
            float tap = taps[j + step];
#pragma unroll
            for (int r = 0; r < RUN; ++r) sums[r] += held[(step + r) % RUN] * tap;
            held[step] = mine[j + step + RUN];
        }
    }
#pragma unroll
    for (int r = 0; r < RUN; ++r) {
        int i = first + threadIdx.x * RUN + r;
        if (i <= input_size - kernel_size) output[i] = sums[r];
    }
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_size,
                      int kernel_size) {
    int output_size = input_size - kernel_size + 1;
    convolve<<<(output_size + TILE - 1) / TILE, BLOCK>>>(input, kernel, output, input_size,
                                                         kernel_size);
}
