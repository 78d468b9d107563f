// Chunks take the streams in turn.
#include <cuda_runtime.h>

constexpr int CHUNKS = 16;
constexpr int STREAMS = 4;

__global__ void square(float* data, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) data[i] *= data[i];
}

extern "C" void solve(const float* input, float* output, int N) {
    const int chunk = N / CHUNKS;
    float* data;
    cudaMalloc(&data, N * sizeof(float));
    cudaStream_t streams[STREAMS];
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
    for (int k = 0; k < CHUNKS; ++k) {
        cudaStream_t stream = streams[k % STREAMS];
        float* piece = data + k * chunk;
        cudaMemcpyAsync(piece, input + k * chunk, 4 * chunk, cudaMemcpyHostToDevice, stream);
        square<<<(chunk + 255) / 256, 256, 0, stream>>>(piece, chunk);
        cudaMemcpyAsync(output + k * chunk, piece, 4 * chunk, cudaMemcpyDeviceToHost, stream);
    }
    cudaDeviceSynchronize();
    for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
    cudaFree(data);
}
