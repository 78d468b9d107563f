// Mistake: waiting for an event that has not been recorded waits for nothing.
#include <cuda_runtime.h>

__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}

static void wait_for(cudaStream_t waiting, cudaStream_t producer) {
    cudaEvent_t produced;
    cudaEventCreateWithFlags(&produced, cudaEventDisableTiming);
    cudaStreamWaitEvent(waiting, produced, 0);
    cudaEventRecord(produced, producer);
    cudaEventDestroy(produced);  // this does not cancel the wait that is already queued
}

extern "C" void solve(const float* A, const float* B, float* C, int N, cudaStream_t makes_A,
                      cudaStream_t makes_B, cudaStream_t consumer) {
    wait_for(consumer, makes_A);
    wait_for(consumer, makes_B);
    add<<<(N + 255) / 256, 256, 0, consumer>>>(A, B, C, N);
}
