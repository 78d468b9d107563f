#include <cuda_runtime.h>

__global__ void find_state(const float* K, const float* V, float* state, float* totals, int M,
                           int d) {
    // Sum phi(K)^T V and the columns of phi(K).
}

// The pointers are device pointers.
extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int d) {
    // Find the state and the totals, and then apply them to each query.
}
