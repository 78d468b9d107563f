// Mistake: after an even number of products, the result is in the scratch buffer and stays there.
#include <cuda_runtime.h>

__global__ void multiply(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N || j >= N) return;
    float sum = 0.0f;
    for (int k = 0; k < N; ++k) sum += A[i * N + k] * B[k * N + j];
    C[i * N + j] = sum;
}

extern "C" void solve(const float* input, float* output, int N, int P) {
    size_t bytes = sizeof(float) * N * N;
    float* scratch;
    cudaMalloc(&scratch, bytes);
    dim3 block(32, 8), grid((N + 31) / 32, (N + 7) / 8);
    const float* power = input;
    auto multiply_by = [&](const float* factor) {
        float* target = power == output ? scratch : output;
        multiply<<<grid, block>>>(power, factor, target, N);
        power = target;
    };
    for (int exponent = 1; exponent < P; ++exponent) multiply_by(input);
    if (P == 1) cudaMemcpy(output, power, bytes, cudaMemcpyDeviceToDevice);
    cudaFree(scratch);
}
