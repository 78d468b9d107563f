#include <cuda_pipeline.h>
#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    // A is M x K, B is K x N and C is M x N. N and K are multiples of 4.
}
