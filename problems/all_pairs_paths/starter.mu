#include <musa_runtime.h>

__global__ void relax(float* output, int N, int k) {
    // For one pair of vertices, check whether the way through k is shorter.
}

// The pointers are device pointers.
extern "C" void solve(const float* dist, float* output, int N) {
    // Start from a copy of dist, and take each k in turn.
}
