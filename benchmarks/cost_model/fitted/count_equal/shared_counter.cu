// One counter in shared memory.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int EACH = 1;

__global__ void count(const int* input, int* output, int N, int K) {
    __shared__ int found;
    if (threadIdx.x == 0) found = 0;
    __syncthreads();
    for (int e = 0; e < EACH; ++e) {
        int i = (blockIdx.x * EACH + e) * BLOCK + threadIdx.x;
        if (i < N && input[i] == K) atomicAdd(&found, 1);
    }
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(output, found);
}

extern "C" void solve(const int* input, int* output, int N, int K) {
    count<<<(N + BLOCK * EACH - 1) / (BLOCK * EACH), BLOCK>>>(input, output, N, K);
}
