// One chain per thread: one load, R rounds in a register, and one store.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__device__ unsigned fnv1a(unsigned word) {
    unsigned hash = 2166136261u;
    for (int shift = 0; shift < 32; shift += 8)
        hash = (hash ^ ((word >> shift) & 0xff)) * 16777619u;
    return hash;
}

__global__ void hash_chains(const int* input, unsigned int* output, int N, int R) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= N) return;
    unsigned word = input[i];
    for (int round = 0; round < R; ++round) word = fnv1a(word);
    output[i] = word;
}

extern "C" void solve(const int* input, unsigned int* output, int N, int R) {
    hash_chains<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, N, R);
}
