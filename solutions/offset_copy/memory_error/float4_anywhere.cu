// Mistake: the address of a float4 must be a multiple of 16.
#include <cuda_runtime.h>

__global__ void copy(const float* source, float* target, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N / 4)
        reinterpret_cast<float4*>(target)[i] = reinterpret_cast<const float4*>(source)[i];
    if (i < N % 4) target[N - 1 - i] = source[N - 1 - i];
}

extern "C" void solve(const float* input, float* output, int N, int input_offset,
                      int output_offset) {
    copy<<<(N + 255) / 256, 256>>>(input + input_offset, output + output_offset, N);
}
