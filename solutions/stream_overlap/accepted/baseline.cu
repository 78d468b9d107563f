// One stream copies and another computes, so a chunk's kernel runs while the next chunk arrives.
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
    cudaStream_t copy, compute;
    cudaStreamCreate(&copy);
    cudaStreamCreate(&compute);
    cudaEvent_t ready;
    cudaEventCreateWithFlags(&ready, cudaEventDisableTiming);
    for (int start = 0; start < N; start += chunk) {
        const int count = min(chunk, N - start);
        cudaMemcpyAsync(data + start, input + start, count * sizeof(float), cudaMemcpyHostToDevice,
                        copy);
        cudaEventRecord(ready, copy);
        cudaStreamWaitEvent(compute, ready, 0);
        square<<<(count + 255) / 256, 256, 0, compute>>>(data + start, data + start, count);
    }
    cudaEventRecord(ready, compute);
    cudaStreamWaitEvent(copy, ready, 0);
    for (int start = 0; start < N; start += chunk) {
        const size_t bytes = min(chunk, N - start) * sizeof(float);
        cudaMemcpyAsync(output + start, data + start, bytes, cudaMemcpyDeviceToHost, copy);
    }
    cudaStreamSynchronize(copy);
    cudaEventDestroy(ready);
    cudaStreamDestroy(copy);
    cudaStreamDestroy(compute);
    cudaFree(data);
}
