// One float per thread works at any offset, and a warp still reads neighbouring addresses.
#include <cuda_runtime.h>

__global__ void copy(const float* source, float* target, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) target[i] = source[i];
}

extern "C" void solve(const float* input, float* output, int N, int input_offset,
                      int output_offset) {
    copy<<<(N + 255) / 256, 256>>>(input + input_offset, output + output_offset, N);
}
