#include <cuda_runtime.h>

__global__ void reverse(const float* in, float* out, int wait) {
    __shared__ float tile[64];
    tile[threadIdx.x] = in[blockIdx.x * 64 + threadIdx.x];  // fill
    if (wait) __syncthreads();                              // wait
    out[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];  // drain
}
extern "C" void reversed(const float* in, float* out, int blocks, int wait) {
    reverse<<<blocks, 64>>>(in, out, wait);
}

__global__ void stride(const float* in, float* out, int step) {
    __shared__ float column[32 * 32];
    column[threadIdx.x * step] = in[threadIdx.x * step];  // strided
    __syncthreads();
    out[threadIdx.x] = column[threadIdx.x * step];
}
extern "C" void strided(const float* in, float* out, int step) { stride<<<1, 32>>>(in, out, step); }

__global__ void number(int* out) { out[blockIdx.x * 32 + threadIdx.x] = threadIdx.x; }
extern "C" void numbered(int* out, int blocks) { number<<<blocks, 32>>>(out); }

__global__ void ticket(int* counter, int* out) { out[threadIdx.x] = atomicAdd(counter, 1); }
extern "C" void tickets(int* out, int launches) {
    int* counter;
    cudaMalloc(&counter, sizeof(int));
    for (int i = 0; i < launches; ++i) {
        cudaMemset(counter, 0, sizeof(int));
        ticket<<<1, 64>>>(counter, out);
    }
    cudaFree(counter);
}
