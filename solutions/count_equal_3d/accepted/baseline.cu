// The volume is one run of elements, with one thread for each.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void count(const int* input, int* output, int total, int P) {
    __shared__ int partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    partial[t] = i < total && input[i] == P;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(output, partial[0]);
}

extern "C" void solve(const int* input, int* output, int N, int M, int K, int P) {
    int total = N * M * K;
    count<<<(total + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, total, P);
}
