#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const float* input, float* output, int rows, int cols) {
    // Write a kernel, and launch it here.
}
