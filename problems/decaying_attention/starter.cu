#include <cuda_runtime.h>

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int d,
                       float gamma) {
    // Weigh tokens 0 to n for one query n, and sum their values.
}

// The pointers are device pointers.
extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int seq_len,
                      int d_model, float gamma) {
    // Launch attend for the seq_len queries.
}
