#include <musa_runtime.h>

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int N, int H,
                       int D) {
    // Score one head of one query against the N keys, and average the values.
}

// The pointers are device pointers.
extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int N,
                      int H, int D) {
    // Launch attend for the M queries and the H heads.
}
