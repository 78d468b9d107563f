#include <musa_runtime.h>

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int N, int d,
                       float alpha) {
    // Score one query against every key, add the biases, and average the values.
}

// The pointers are device pointers.
extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int N,
                      int d, float alpha) {
    // Launch attend for the M queries.
}
