// Each chunk has a stream of its own, so one chunk's kernel runs while another's data moves.
#include <cuda_runtime.h>

__global__ void square(const float* input, float* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) output[i] = input[i] * input[i];
}

extern "C" void solve(const float* input, float* output, int N) {
    constexpr int kChunks = 4;
    const int chunk = (N + kChunks - 1) / kChunks;
    float* data;
    cudaMalloc(&data, N * sizeof(float));
    cudaStream_t streams[kChunks];
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
    for (int k = 0, start = 0; start < N; ++k, start += chunk) {
        const int count = min(chunk, N - start);
        const size_t bytes = count * sizeof(float);
        cudaMemcpyAsync(data + start, input + start, bytes, cudaMemcpyHostToDevice, streams[k]);
        square<<<(count + 255) / 256, 256, 0, streams[k]>>>(data + start, data + start, count);
        cudaMemcpyAsync(output + start, data + start, bytes, cudaMemcpyDeviceToHost, streams[k]);
    }
    cudaDeviceSynchronize();
    for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
    cudaFree(data);
}
