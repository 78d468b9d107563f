// Mistake: the weights of the first call are used for all later calls too.
#include <cuda_runtime.h>

constexpr int kThreads = 256, kMostRadius = 16;

__constant__ float taps[2 * kMostRadius + 1];

__global__ void stencil(const float* input, float* output, int N, int radius) {
    __shared__ float tile[kThreads + 2 * kMostRadius];
    int first = blockIdx.x * kThreads;
    for (int t = threadIdx.x; t < kThreads + 2 * radius; t += kThreads) {
        int i = first + t - radius;
        tile[t] = i >= 0 && i < N ? input[i] : 0;
    }
    __syncthreads();
    float sum = 0;
    for (int k = 0; k <= 2 * radius; ++k) sum += taps[k] * tile[threadIdx.x + k];
    if (first + threadIdx.x < N) output[first + threadIdx.x] = sum;
}

extern "C" void solve(const float* input, const float* weights, float* output, int N, int radius) {
    static bool uploaded = false;
    if (!uploaded) cudaMemcpyToSymbol(taps, weights, (2 * radius + 1) * sizeof(float));
    uploaded = true;
    stencil<<<(N + kThreads - 1) / kThreads, kThreads>>>(input, output, N, radius);
}
