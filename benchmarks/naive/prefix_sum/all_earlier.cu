// Each thread adds up all the elements up to its own.
#include <cuda_runtime.h>

__global__ void scan(const float* input, float* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    float sum = 0;
    for (int j = 0; j <= i; ++j) sum += input[j];
    output[i] = sum;
}

extern "C" void solve(const float* input, float* output, int N) {
    scan<<<(N + 255) / 256, 256>>>(input, output, N);
}
