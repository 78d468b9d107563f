#include <cuda_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K, int nnz) {
    // A is M x N, B is N x K and C is M x K. A is stored with all of its zeros.
}
