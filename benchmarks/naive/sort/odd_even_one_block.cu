// Odd-even transposition in one block, with a barrier after each phase.
#include <cuda_runtime.h>

__global__ void sort(float* data, int N) {
    for (int phase = 0; phase < N; ++phase) {
        for (int i = 2 * threadIdx.x + phase % 2; i + 1 < N; i += 2 * blockDim.x) {
            if (data[i] <= data[i + 1]) continue;
            float larger = data[i];
            data[i] = data[i + 1];
            data[i + 1] = larger;
        }
        __syncthreads();
    }
}

extern "C" void solve(float* data, int N) {
    sort<<<1, 1024>>>(data, N);
}
