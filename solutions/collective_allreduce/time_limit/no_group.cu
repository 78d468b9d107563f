// With no group, the call of rank 0 waits for calls that this same thread has not made yet.
#include <cuda_runtime.h>
#include <nccl.h>

constexpr int RANKS = 4;

extern "C" void solve(float* grad0, float* grad1, float* grad2, float* grad3, int N) {
    float* const gradients[RANKS] = {grad0, grad1, grad2, grad3};
    const int gpus[RANKS] = {0, 1, 2, 3};  // rank r is on gpus[r]
    ncclComm_t comms[RANKS];
    ncclCommInitAll(comms, RANKS, gpus);
    cudaStream_t streams[RANKS];
    for (int rank = 0; rank < RANKS; ++rank) {
        cudaSetDevice(gpus[rank]);
        cudaStreamCreate(&streams[rank]);
    }

    for (int rank = 0; rank < RANKS; ++rank)
        ncclAllReduce(gradients[rank], gradients[rank], N, ncclFloat, ncclSum, comms[rank],
                      streams[rank]);

    for (int rank = 0; rank < RANKS; ++rank) cudaStreamSynchronize(streams[rank]);
    for (int rank = 0; rank < RANKS; ++rank) {
        cudaStreamDestroy(streams[rank]);
        ncclCommDestroy(comms[rank]);
    }
    cudaSetDevice(0);
}
