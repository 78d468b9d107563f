#include <cuda_runtime.h>

// The child: one thread for each element of one segment.
__global__ void fill_segment(int* segment, int length, int first, int step) {
    // Write one element.
}

// The parent: one thread for each segment.
__global__ void expand(const int* offsets, const int* first, const int* step, int* output,
                       int segments) {
    // Read this segment's length, and launch fill_segment with enough blocks for it.
}

// The pointers are device pointers.
extern "C" void solve(const int* offsets, const int* first, const int* step, int* output,
                      int segments) {
    // Launch expand.
}
