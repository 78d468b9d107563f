#include <musa_runtime.h>

__global__ void decode(const int* prompts, float* output, const float* weights, int batch_size) {
    // Run the 11 steps of one prompt.
}

// The pointers are device pointers.
extern "C" void solve(const int* prompts, float* output, const float* weights, int batch_size) {
    // Launch decode for the batch_size prompts.
}
