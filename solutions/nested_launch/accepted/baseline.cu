// One thread for each segment reads its length, and launches a grid of just that size.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void fill_segment(int* segment, int length, int first, int step) {
    int k = blockIdx.x * BLOCK + threadIdx.x;
    if (k < length) segment[k] = first + k * step;
}

__global__ void expand(const int* offsets, const int* first, const int* step, int* output,
                       int segments) {
    int s = blockIdx.x * BLOCK + threadIdx.x;
    if (s >= segments) return;
    int length = offsets[s + 1] - offsets[s];
    if (length == 0) return;  // a grid with no blocks is an error
    int blocks = (length + BLOCK - 1) / BLOCK;
    fill_segment<<<blocks, BLOCK>>>(output + offsets[s], length, first[s], step[s]);
}

extern "C" void solve(const int* offsets, const int* first, const int* step, int* output,
                      int segments) {
    expand<<<(segments + BLOCK - 1) / BLOCK, BLOCK>>>(offsets, first, step, output, segments);
}
