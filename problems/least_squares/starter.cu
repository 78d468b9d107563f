#include <cuda_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const float* X, const float* y, float* beta, int n_samples, int n_features) {
    // Build the system (X^T X) beta = X^T y, and solve it.
}
