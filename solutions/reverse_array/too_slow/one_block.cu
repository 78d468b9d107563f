// One block could synchronise, but the swaps never need to, and it leaves the rest of the GPU idle.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void reverse(float* input, int N) {
    for (int i = threadIdx.x; i < N / 2; i += BLOCK) {
        float front = input[i];
        input[i] = input[N - 1 - i];
        input[N - 1 - i] = front;
    }
}

extern "C" void solve(float* input, int N) { reverse<<<1, BLOCK>>>(input, N); }
