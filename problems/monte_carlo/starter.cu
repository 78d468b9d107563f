#include <cuda_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const float* y_samples, float* result, float a, float b, int n_samples) {
    // The answer is the mean of the samples times b - a. result[0] starts at zero.
}
