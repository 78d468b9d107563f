#include <musa_runtime.h>

__global__ void along_rows(const float* grad_output, const float* input, const float* mean,
                           const float* rstd, const float* weight, float* grad_input, int C) {
    // Find one row's two means, then write that row of grad_input.
}

__global__ void down_columns(const float* grad_output, const float* input, const float* mean,
                             const float* rstd, float* grad_weight, float* grad_bias, int N,
                             int C) {
    // Add up the two sums of a column.
}

// The pointers are device pointers.
extern "C" void solve(const float* grad_output, const float* input, const float* mean,
                      const float* rstd, const float* weight, float* grad_input,
                      float* grad_weight, float* grad_bias, int N, int C) {
    // Launch one kernel for each direction.
}
