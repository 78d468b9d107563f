// One warp per segment. Its lanes loop over the segment together, however long it is.
#include <cuda_runtime.h>

__global__ void sum_segments(const float* values, const int* offsets, float* sums, int segments) {
    int segment = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (segment >= segments) return;
    float sum = 0;
    for (int i = offsets[segment] + lane; i < offsets[segment + 1]; i += 32) sum += values[i];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step, 32);
    if (lane == 0) sums[segment] = sum;
}

extern "C" void solve(const float* values, const int* offsets, float* sums, int N, int segments) {
    sum_segments<<<(segments + 7) / 8, 256>>>(values, offsets, sums, segments);
}
