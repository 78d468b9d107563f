#include <cuda_fp16.h>
#include <cuda_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const half* A, const half* B, half* C, int BATCH, int M, int N, int K) {
    // Each A is M x K, each B is K x N and each C is M x N. Keep the sums in float.
}
