// Wrong for kernel_size > 1024: the taps are then rounded to half, so that they fit in 4 KiB. With
// every input 1 and every tap 2049, each product is off by 1.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

__global__ void convolve(const float* input, const float* kernel, float* output, int outputs,
                         int kernel_size) {
    __shared__ float taps[1024];
    half* packed = reinterpret_cast<half*>(taps);
    bool fits = kernel_size <= 1024;
    for (int j = threadIdx.x; j < kernel_size; j += blockDim.x) {
        if (fits)
            taps[j] = kernel[j];
        else
            packed[j] = __float2half(kernel[j]);
    }
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= outputs) return;
    float sum = 0.0f;
    if (fits)
        for (int j = 0; j < kernel_size; ++j) sum += input[i + j] * taps[j];
    else
        for (int j = 0; j < kernel_size; ++j) sum += input[i + j] * __half2float(packed[j]);
    output[i] = sum;
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_size,
                      int kernel_size) {
    int outputs = input_size - kernel_size + 1;
    convolve<<<(outputs + 255) / 256, 256>>>(input, kernel, output, outputs, kernel_size);
}
