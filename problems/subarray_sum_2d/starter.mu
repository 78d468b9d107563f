#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const int* input, int* output, int N, int M, int S_ROW, int E_ROW, int S_COL,
                      int E_COL) {
    // The rectangle includes row E_ROW and column E_COL. output[0] starts at zero.
}
