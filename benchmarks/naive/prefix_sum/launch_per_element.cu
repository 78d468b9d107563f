// A launch for each element.
#include <cuda_runtime.h>

__global__ void extend(const float* input, float* output, int i) {
    output[i] = input[i] + (i ? output[i - 1] : 0);
}

extern "C" void solve(const float* input, float* output, int N) {
    for (int i = 0; i < N; ++i) extend<<<1, 1>>>(input, output, i);
}
