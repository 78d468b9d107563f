#include <cuda_runtime.h>

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int M, int d,
                       int window_size) {
    // Find the first and last key of one query's window, and attend to those keys.
}

// The pointers are device pointers.
extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int d,
                      int window_size) {
    // Launch attend for the M queries.
}
