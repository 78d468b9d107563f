#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const int* input, int* output, int N, int M, int K, int S_DEP, int E_DEP,
                      int S_ROW, int E_ROW, int S_COL, int E_COL) {
    // The box includes E_DEP, E_ROW and E_COL. output[0] starts at zero.
}
