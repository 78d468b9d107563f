// Every chunk costs three calls, and a call takes longer than moving 32 KB.
#include <cuda_runtime.h>

__global__ void square(const float* input, float* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) output[i] = input[i] * input[i];
}

extern "C" void solve(const float* input, float* output, int N) {
    const int chunk = min(8192, (N + 3) / 4);
    float* data;
    cudaMalloc(&data, N * sizeof(float));
    cudaStream_t streams[2];
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
    for (int k = 0, start = 0; start < N; ++k, start += chunk) {
        const int count = min(chunk, N - start);
        const size_t bytes = count * sizeof(float);
        cudaStream_t stream = streams[k % 2];
        cudaMemcpyAsync(data + start, input + start, bytes, cudaMemcpyHostToDevice, stream);
        square<<<(count + 255) / 256, 256, 0, stream>>>(data + start, data + start, count);
        cudaMemcpyAsync(output + start, data + start, bytes, cudaMemcpyDeviceToHost, stream);
    }
    cudaDeviceSynchronize();
    for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
    cudaFree(data);
}
