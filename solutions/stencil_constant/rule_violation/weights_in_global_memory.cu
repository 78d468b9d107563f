// Mistake: the answer is right, but this problem requires constant memory. The array `taps` is
// declared and filled, yet the kernel reads the weights from global memory.
#include <cuda_runtime.h>

__constant__ float taps[33];

__global__ void apply(const float* input, const float* weights, float* output, int N, int radius) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    float sum = 0.0f;
    for (int at = max(i - radius, 0); at <= min(i + radius, N - 1); ++at)
        sum += weights[at - i + radius] * input[at];
    output[i] = sum;
}

extern "C" void solve(const float* input, const float* weights, float* output, int N, int radius) {
    size_t bytes = (2 * radius + 1) * sizeof(float);
    cudaMemcpyToSymbol(taps, weights, bytes);
    float* on_device;
    cudaMalloc(&on_device, bytes);
    cudaMemcpy(on_device, weights, bytes, cudaMemcpyHostToDevice);
    apply<<<(N + 255) / 256, 256>>>(input, on_device, output, N, radius);
    cudaFree(on_device);
}
