#include <cuda_runtime.h>

__global__ void add_pulls(const float* positions, const float* masses, float* accelerations, int N,
                          float softening) {
    // Add up the pulls of all the bodies on one body.
}

// The pointers are device pointers.
extern "C" void solve(const float* positions, const float* masses, float* accelerations, int N,
                      float softening) {
    // The sums of different bodies are independent.
}
