#include <musa_runtime.h>

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int N,
                       int d) {
    // Score one head's query against its keys, and average its values.
}

// The pointers are device pointers.
extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int H, int N,
                      int d) {
    // Start with a block for each head. Then split each head's keys over many blocks.
}
