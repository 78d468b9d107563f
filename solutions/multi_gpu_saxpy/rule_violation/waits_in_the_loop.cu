// The host waits for each GPU before it gives work to the next, so the GPUs take turns.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int GPUS = 4;

__global__ void saxpy(const float* x, float* y, float alpha, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) y[i] = alpha * x[i] + y[i];
}

extern "C" void solve(const float* x, float* y, float alpha, int N) {
    cudaStream_t streams[GPUS];
    float* scratch[GPUS] = {};
    for (int gpu = 0; gpu < GPUS; ++gpu) {
        cudaSetDevice(gpu);  // the stream, the memory and the kernel below belong to this GPU
        cudaStreamCreateWithFlags(&streams[gpu], cudaStreamNonBlocking);
        const int begin = gpu * N / GPUS, count = (gpu + 1) * N / GPUS - begin;
        if (count == 0) continue;
        const int blocks = (count + BLOCK - 1) / BLOCK;
        if (gpu == 0) {  // its part is already here
            saxpy<<<blocks, BLOCK, 0, streams[0]>>>(x + begin, y + begin, alpha, count);
            continue;
        }
        const size_t bytes = count * sizeof(float);
        cudaMalloc(&scratch[gpu], 2 * bytes);
        float *own_x = scratch[gpu], *own_y = scratch[gpu] + count;
        cudaMemcpyPeerAsync(own_x, gpu, x + begin, 0, bytes, streams[gpu]);
        cudaMemcpyPeerAsync(own_y, gpu, y + begin, 0, bytes, streams[gpu]);
        saxpy<<<blocks, BLOCK, 0, streams[gpu]>>>(own_x, own_y, alpha, count);
        cudaMemcpyPeerAsync(y + begin, 0, own_y, gpu, bytes, streams[gpu]);
        cudaStreamSynchronize(streams[gpu]);
    }

    for (int gpu = 0; gpu < GPUS; ++gpu) {
        cudaSetDevice(gpu);
        cudaStreamSynchronize(streams[gpu]);
        cudaStreamDestroy(streams[gpu]);
        cudaFree(scratch[gpu]);
    }
    cudaSetDevice(0);
}
