// One thread makes all three passes.
#include <cuda_runtime.h>

__global__ void softmax(const float* input, float* output, int N) {
    float top = -INFINITY, sum = 0;
    for (int i = 0; i < N; ++i) top = fmaxf(top, input[i]);
    for (int i = 0; i < N; ++i) sum += expf(input[i] - top);
    for (int i = 0; i < N; ++i) output[i] = expf(input[i] - top) / sum;
}

extern "C" void solve(const float* input, float* output, int N) {
    softmax<<<1, 1>>>(input, output, N);
}
