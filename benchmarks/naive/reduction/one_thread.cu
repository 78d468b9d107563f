// One thread adds everything, straight into the output.
#include <cuda_runtime.h>

__global__ void add(const float* input, float* output, int N) {
    for (int i = 0; i < N; ++i) *output += input[i];
}

extern "C" void solve(const float* input, float* output, int N) {
    add<<<1, 1>>>(input, output, N);
}
