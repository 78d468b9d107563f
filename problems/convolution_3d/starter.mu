#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const float* input, const float* kernel, float* output, int input_depth,
                      int input_rows, int input_cols, int kernel_depth, int kernel_rows,
                      int kernel_cols) {
    // Each side of output is the input's side minus the kernel's side, plus 1.
}
