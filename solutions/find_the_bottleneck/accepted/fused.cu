// One kernel reads each row twice and writes it once. The four kernels made seven such passes.
#include <cuda_runtime.h>

constexpr int BLOCK = 512;
constexpr int LOADS = 8;  // that each thread has in flight
constexpr int SPAN = LOADS * BLOCK;

__device__ float compressed(float a) { return a * rsqrtf(1.0f + a * a); }

// All the loads start before any value is used. Past the end of the row, a value is 0.
__device__ void load(const float* row, int first, int cols, float (&values)[LOADS]) {
#pragma unroll
    for (int k = 0; k < LOADS; ++k)
        values[k] = first + k * BLOCK < cols ? row[first + k * BLOCK] : 0.0f;
}

__global__ void __launch_bounds__(BLOCK, 4)
    process(const float* __restrict__ input, const float* __restrict__ gain,
            float* __restrict__ output, int cols) {
    __shared__ float best[BLOCK];
    const int t = threadIdx.x;
    const float* in = input + blockIdx.x * cols;
    float* out = output + blockIdx.x * cols;
    float values[LOADS];

    // |b| grows with |input|, so the largest input gives the peak.
    float largest = 0.0f;
    for (int first = t; first < cols; first += SPAN) {
        load(in, first, cols, values);
#pragma unroll
        for (int k = 0; k < LOADS; ++k) largest = fmaxf(largest, fabsf(values[k]));
    }
    best[t] = largest;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) best[t] = fmaxf(best[t], best[t + half]);
        __syncthreads();
    }

    const float factor = gain[blockIdx.x];
    const float scale = 1.0f / (compressed(factor * best[0]) + 0.01f);
    for (int first = t; first < cols; first += SPAN) {
        load(in, first, cols, values);
#pragma unroll
        for (int k = 0; k < LOADS; ++k)
            if (first + k * BLOCK < cols)
                out[first + k * BLOCK] = compressed(factor * values[k]) * scale;
    }
}

extern "C" void solve(const float* input, const float* gain, float* output, int rows, int cols) {
    process<<<rows, BLOCK>>>(input, gain, output, cols);
}
