// Each thread finds the maximum and the sum for itself.
#include <cuda_runtime.h>

__global__ void softmax(const float* input, float* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    float top = -INFINITY, sum = 0;
    for (int j = 0; j < N; ++j) top = fmaxf(top, input[j]);
    for (int j = 0; j < N; ++j) sum += expf(input[j] - top);
    output[i] = expf(input[i] - top) / sum;
}

extern "C" void solve(const float* input, float* output, int N) {
    softmax<<<(N + 255) / 256, 256>>>(input, output, N);
}
