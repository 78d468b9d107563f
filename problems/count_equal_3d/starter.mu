#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const int* input, int* output, int N, int M, int K, int P) {
    // K is a size here, and P is the value to count. output[0] starts at zero.
}
