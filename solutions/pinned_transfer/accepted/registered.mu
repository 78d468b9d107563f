// Locking the arrays themselves avoids the copies to and from a page-locked buffer.
#include <musa_runtime.h>

__global__ void square(const float* input, float* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) output[i] = input[i] * input[i];
}

extern "C" void solve(const float* input, float* output, int N) {
    const size_t bytes = N * sizeof(float);
    float* data;
    musaMalloc(&data, bytes);
    musaHostRegister(const_cast<float*>(input), bytes, musaHostRegisterDefault);
    musaHostRegister(output, bytes, musaHostRegisterDefault);
    musaMemcpy(data, input, bytes, musaMemcpyHostToDevice);
    square<<<(N + 255) / 256, 256>>>(data, data, N);
    musaMemcpy(output, data, bytes, musaMemcpyDeviceToHost);
    musaHostUnregister(const_cast<float*>(input));
    musaHostUnregister(output);
    musaFree(data);
}
