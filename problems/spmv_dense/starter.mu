#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const float* A, const float* x, float* y, int M, int N, int nnz) {
    // A holds all M * N values, zeros included. nnz is the number that are not zero.
}
