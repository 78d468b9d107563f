// Each thread walks the offsets to find its segment.
#include <cuda_runtime.h>

__global__ void add(const float* values, const int* offsets, float* sums, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    int segment = 0;
    while (offsets[segment + 1] <= i) ++segment;
    atomicAdd(&sums[segment], values[i]);
}

extern "C" void solve(const float* values, const int* offsets, float* sums, int N, int segments) {
    cudaMemset(sums, 0, segments * sizeof(float));
    add<<<(N + 255) / 256, 256>>>(values, offsets, sums, N);
}
