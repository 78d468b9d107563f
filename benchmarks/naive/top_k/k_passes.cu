// k passes, in each of which one block finds and removes the largest element.
#include <cuda_runtime.h>

__global__ void take_largest(float* left, float* out, int N) {
    __shared__ int best[256];
    int t = threadIdx.x, mine = 0;
    for (int i = t; i < N; i += 256)
        if (left[i] > left[mine]) mine = i;
    best[t] = mine;
    __syncthreads();
    for (int half = 128; half > 0; half /= 2) {
        if (t < half && left[best[t + half]] > left[best[t]]) best[t] = best[t + half];
        __syncthreads();
    }
    if (t > 0) return;
    *out = left[best[0]];
    left[best[0]] = -INFINITY;
}

extern "C" void solve(const float* input, float* output, int N, int k) {
    float* left;
    cudaMalloc(&left, N * sizeof(float));
    cudaMemcpy(left, input, N * sizeof(float), cudaMemcpyDeviceToDevice);
    for (int i = 0; i < k; ++i) take_largest<<<1, 256>>>(left, output + i, N);
    cudaFree(left);
}
