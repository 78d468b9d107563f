// Mistake: dividing last assumes that a block can be split between two multiprocessors.
#include <cuda_runtime.h>

extern "C" void solve(int* facts, int threads) {
    int device;
    cudaGetDevice(&device);
    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, device);
    facts[0] = card.major;
    facts[1] = card.minor;
    facts[2] = card.multiProcessorCount;
    facts[3] = card.warpSize;
    facts[4] = card.maxThreadsPerBlock;
    facts[5] = static_cast<int>(card.sharedMemPerBlock);
    facts[6] = card.multiProcessorCount * card.maxThreadsPerMultiProcessor / threads;
}
