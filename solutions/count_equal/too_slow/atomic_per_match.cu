// With millions of matches, the atomics on one address wait for each other. That is slow even if
// each warp's atomics are merged into one.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void count(const int* input, int* output, int N, int K) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= N) return;
    if (input[i] == K) atomicAdd(output, 1);
}

extern "C" void solve(const int* input, int* output, int N, int K) {
    count<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, N, K);
}
