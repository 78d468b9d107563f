#include <cuda_runtime.h>

__global__ void add_and_normalize(const float* x, const float* residual, const float* weight,
                                  float* out, int N, int C, float eps) {
    // Find the mean square of one row of x + residual, then write that row.
}

// The pointers are device pointers.
extern "C" void solve(const float* x, const float* residual, const float* weight, float* out,
                      int N, int C, float eps) {
    // Give each row a group of threads.
}
