// Mistake: the range is taken to stop before E, as a C++ loop usually does. Here E belongs to it.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void sum(const int* range, int* output, int count) {
    __shared__ int partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    partial[t] = i < count ? range[i] : 0;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(output, partial[0]);
}

extern "C" void solve(const int* input, int* output, int N, int S, int E) {
    int count = E - S;
    sum<<<count / BLOCK + 1, BLOCK>>>(input + S, output, count);
}
