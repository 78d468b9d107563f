#include <musa_runtime.h>

__global__ void by_query(const float* Q, const float* K, const float* V, const float* dO, float* P,
                         float* dS, float* dQ, int N, int d) {
    // Compute one row of P, of dS and of dQ.
}

// The pointers are device pointers.
extern "C" void solve(const float* Q, const float* K, const float* V, const float* dO, float* dQ,
                      float* dK, float* dV, int M, int N, int d) {
    // Go along the rows for dQ, and then down the columns for dK and dV.
}
