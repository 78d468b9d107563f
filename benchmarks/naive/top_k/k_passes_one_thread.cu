// k passes, in each of which one thread finds and removes the largest element.
#include <cuda_runtime.h>

__global__ void take_largest(float* left, float* out, int N) {
    int best = 0;
    for (int i = 1; i < N; ++i)
        if (left[i] > left[best]) best = i;
    *out = left[best];
    left[best] = -INFINITY;
}

extern "C" void solve(const float* input, float* output, int N, int k) {
    float* left;
    cudaMalloc(&left, N * sizeof(float));
    cudaMemcpy(left, input, N * sizeof(float), cudaMemcpyDeviceToDevice);
    for (int i = 0; i < k; ++i) take_largest<<<1, 1>>>(left, output + i, N);
    cudaFree(left);
}
