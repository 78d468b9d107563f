#include <musa_runtime.h>

__global__ void find_nearest(const float* points, int* indices, int N) {
    // Compare one point with all the others.
}

// The pointers are device pointers.
extern "C" void solve(const float* points, int* indices, int N) {
    // The searches are independent.
}
