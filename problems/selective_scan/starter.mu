#include <musa_runtime.h>

__global__ void scan_channels(const float* u, const float* delta, const float* A, const float* B,
                              const float* C, const float* skip, float* y, int seq_len, int d_model,
                              int d_state) {
    // Take one channel of one sequence through all the steps.
}

// The pointers are device pointers.
extern "C" void solve(const float* u, const float* delta, const float* A, const float* B,
                      const float* C, const float* skip, float* y, int batch, int seq_len,
                      int d_model, int d_state) {
    // The sequences and the channels are independent.
}
