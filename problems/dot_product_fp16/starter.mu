#include <musa_fp16.h>
#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const half* A, const half* B, half* result, int N) {
    // Keep every sum in float, and round to half only at the end.
}
