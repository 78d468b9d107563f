#include <musa_runtime.h>

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int d,
                       int num_sinks, int window_size) {
    // Attend to the sinks and the window of one query, with one softmax over both.
}

// The pointers are device pointers.
extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int d,
                      int num_sinks, int window_size) {
    // Launch attend for the M queries.
}
