// A bitonic network, with a launch for each step. Every step is a pass over global memory.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

// Compares element i with element i ^ mask. The smaller value always goes to the lower index, so a
// partner past the end can be skipped, and N does not have to be a power of two.
__global__ void exchange(float* data, int N, int mask) {
    int i = blockIdx.x * BLOCK + threadIdx.x, j = i ^ mask;
    if (j < i || j >= N) return;
    float a = data[i], b = data[j];
    if (b < a) {
        data[i] = b;
        data[j] = a;
    }
}

extern "C" void solve(float* data, int N) {
    int blocks = (N + BLOCK - 1) / BLOCK;
    for (int run = 1; run < N; run *= 2) {
        exchange<<<blocks, BLOCK>>>(data, N, 2 * run - 1);  // compare with the next run, mirrored
        for (int stride = run / 2; stride > 0; stride /= 2)
            exchange<<<blocks, BLOCK>>>(data, N, stride);
    }
}
