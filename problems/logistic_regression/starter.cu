#include <cuda_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const float* X, const float* y, float* beta, int n_samples, int n_features) {
    // beta starts at zero. Improve it until the gradient X^T (y - p) is close to zero.
}
