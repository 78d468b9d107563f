#include <musa_runtime.h>

__global__ void scan_rows(const float* a, const float* x, float* h, int B, int L) {
    // Follow the recurrence along one row.
}

// The pointers are device pointers.
extern "C" void solve(const float* a, const float* x, float* h, int B, int L) {
    // The rows are independent.
}
