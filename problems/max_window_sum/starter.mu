#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const int* input, int* output, int N, int window_size) {
    // There are N - window_size + 1 windows. The best sum may be negative.
}
