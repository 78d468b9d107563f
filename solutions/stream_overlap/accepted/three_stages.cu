// One stream each for copies in, kernels and copies out. Events pass each chunk to the next stream.
// Results go back while later chunks still arrive, so the bus carries data both ways at once.
#include <cuda_runtime.h>

__global__ void square(const float* input, float* output, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) output[i] = input[i] * input[i];
}

extern "C" void solve(const float* input, float* output, int N) {
    const int chunk = (N + 7) / 8;
    float* data;
    cudaMalloc(&data, N * sizeof(float));
    cudaStream_t up, compute, down;
    for (cudaStream_t* stream : {&up, &compute, &down})
        cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking);
    cudaEvent_t ready;
    cudaEventCreateWithFlags(&ready, cudaEventDisableTiming);
    for (int start = 0; start < N; start += chunk) {
        const int count = min(chunk, N - start);
        const size_t bytes = count * sizeof(float);
        cudaMemcpyAsync(data + start, input + start, bytes, cudaMemcpyHostToDevice, up);
        cudaEventRecord(ready, up);
        cudaStreamWaitEvent(compute, ready, 0);
        square<<<(count + 255) / 256, 256, 0, compute>>>(data + start, data + start, count);
        cudaEventRecord(ready, compute);
        cudaStreamWaitEvent(down, ready, 0);
        cudaMemcpyAsync(output + start, data + start, bytes, cudaMemcpyDeviceToHost, down);
    }
    cudaStreamSynchronize(down);
    cudaEventDestroy(ready);
    for (cudaStream_t stream : {up, compute, down}) cudaStreamDestroy(stream);
    cudaFree(data);
}
