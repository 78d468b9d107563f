// A thread takes one channel and 16 positions. It loads its taps once and each input once, and
// computes all its outputs from registers.
#include <cuda_runtime.h>

constexpr int BLOCK = 128;
constexpr int RUN = 16;

// K is a constant, so the loops unroll and the arrays stay in registers.
template <int K>
__global__ void convolve(const float* x, const float* weight, const float* bias, float* output,
                         int L, int D) {
    int d = blockIdx.x * BLOCK + threadIdx.x, first = blockIdx.y * RUN;
    if (d >= D) return;
    int channel = blockIdx.z * L * D + d;  // where position 0 of this channel is

    // All the loads come before the first store, so they are in progress at once.
    float held[RUN + K - 1], taps[K];
#pragma unroll
    for (int at = 0; at < RUN + K - 1; ++at) {
        int l = first - (K - 1) + at;
        held[at] = l >= 0 && l < L ? x[channel + l * D] : 0.0f;
    }
#pragma unroll
    for (int k = 0; k < K; ++k) taps[k] = weight[d * K + k];
    float start = bias[d];

#pragma unroll
    for (int step = 0; step < RUN; ++step) {
        float sum = start;
#pragma unroll
        for (int k = 0; k < K; ++k) sum += taps[k] * held[step + K - 1 - k];
        if (first + step < L) output[channel + (first + step) * D] = sum;
    }
}

extern "C" void solve(const float* x, const float* weight, const float* bias, float* output, int B,
                      int L, int D, int K) {
    dim3 grid((D + BLOCK - 1) / BLOCK, (L + RUN - 1) / RUN, B);
    switch (K) {
        case 1: convolve<1><<<grid, BLOCK>>>(x, weight, bias, output, L, D); break;
        case 2: convolve<2><<<grid, BLOCK>>>(x, weight, bias, output, L, D); break;
        case 3: convolve<3><<<grid, BLOCK>>>(x, weight, bias, output, L, D); break;
        case 4: convolve<4><<<grid, BLOCK>>>(x, weight, bias, output, L, D); break;
        case 5: convolve<5><<<grid, BLOCK>>>(x, weight, bias, output, L, D); break;
        case 6: convolve<6><<<grid, BLOCK>>>(x, weight, bias, output, L, D); break;
        case 7: convolve<7><<<grid, BLOCK>>>(x, weight, bias, output, L, D); break;
        case 8: convolve<8><<<grid, BLOCK>>>(x, weight, bias, output, L, D); break;
    }
}
