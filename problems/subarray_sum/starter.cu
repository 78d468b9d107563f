#include <cuda_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const int* input, int* output, int N, int S, int E) {
    // Both input[S] and input[E] belong to the sum. output[0] starts at zero.
}
