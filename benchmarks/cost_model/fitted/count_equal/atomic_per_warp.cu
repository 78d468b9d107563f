// Shuffles, then one atomic for each warp that found something.
#include <cuda_runtime.h>

constexpr int MAX_BLOCKS = 1000000;

__global__ void count(const int* input, int* output, int N, int K) {
    int mine = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        mine += input[i] == K;
    for (int d = 16; d > 0; d /= 2) mine += __shfl_down_sync(~0u, mine, d);
    if (threadIdx.x % 32 == 0 && mine) atomicAdd(output, mine);
}

extern "C" void solve(const int* input, int* output, int N, int K) {
    count<<<min((N + 255) / 256, MAX_BLOCKS), 256>>>(input, output, N, K);
}
