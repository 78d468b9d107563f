// Odd-even transposition, with a launch for each of the N phases.
#include <cuda_runtime.h>

__global__ void exchange(float* data, int N, int phase) {
    int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + phase % 2;
    if (i + 1 < N && data[i] > data[i + 1]) {
        float larger = data[i];
        data[i] = data[i + 1];
        data[i + 1] = larger;
    }
}

extern "C" void solve(float* data, int N) {
    for (int phase = 0; phase < N; ++phase) exchange<<<N / 512 + 1, 256>>>(data, N, phase);
}
