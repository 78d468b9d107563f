// Each thread walks back to the start of its segment.
#include <cuda_runtime.h>

__global__ void scan(const float* values, const int* flags, float* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    float sum = 0;
    for (int j = i; j > 0 && !flags[j]; --j) sum += values[j - 1];
    output[i] = sum;
}

extern "C" void solve(const float* values, const int* flags, float* output, int N) {
    scan<<<(N + 255) / 256, 256>>>(values, flags, output, N);
}
