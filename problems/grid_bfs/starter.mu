#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const int* grid, int* result, int rows, int cols, int start_row,
                      int start_col, int end_row, int end_col) {
    // Search level by level from the start. Write -1 if the end cannot be reached.
}
