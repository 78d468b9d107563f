#include <cuda_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const float* signal, float* spectrum, int M, int N) {
    // Each array holds M x N pairs of a real and an imaginary part.
    // Transform the rows, and then the columns.
}
