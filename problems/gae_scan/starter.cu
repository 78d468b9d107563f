#include <cuda_runtime.h>

__global__ void scan_rows(const float* rewards, const float* values, float* advantages, float gamma,
                          float lam, int B, int S) {
    // Go along one row, from its end to its start.
}

// The pointers are device pointers.
extern "C" void solve(const float* rewards, const float* values, float* advantages, float gamma,
                      float lam, int B, int S) {
    // The rows are independent.
}
