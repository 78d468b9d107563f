// Mistake: ++ is a load and then a store. Threads that load the same count store the same count,
// and all but one of their matches are lost.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void count(const int* input, int* output, int N, int K) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= N) return;
    if (input[i] == K) ++*output;
}

extern "C" void solve(const int* input, int* output, int N, int K) {
    count<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, N, K);
}
