// Mistake: with N threads, two threads swap each pair. One may undo the other's swap, or both may
// store the same value.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void reverse(float* input, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= N) return;
    float front = input[i];
    input[i] = input[N - 1 - i];
    input[N - 1 - i] = front;
}

extern "C" void solve(float* input, int N) {
    reverse<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, N);
}
