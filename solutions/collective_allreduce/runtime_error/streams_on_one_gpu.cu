// The current GPU never changes, so all four streams belong to GPU 0.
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
        cudaStreamCreate(&streams[rank]);
    }

    ncclGroupStart();
    for (int rank = 0; rank < RANKS; ++rank)
        ncclAllReduce(gradients[rank], gradients[rank], N, ncclFloat, ncclSum, comms[rank],
                      streams[rank]);
    ncclGroupEnd();

    for (int rank = 0; rank < RANKS; ++rank) cudaStreamSynchronize(streams[rank]);
    for (int rank = 0; rank < RANKS; ++rank) {
        cudaStreamDestroy(streams[rank]);
        ncclCommDestroy(comms[rank]);
    }
    cudaSetDevice(0);
}
