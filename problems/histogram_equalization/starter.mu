#include <musa_runtime.h>

__global__ void count_levels(const unsigned char* input, int* counts, int N) {
    // Count how many pixels have each of the 256 levels.
}

__global__ void make_table(const int* counts, unsigned char* table, int N) {
    // Scan the counts, and compute the new value of each level.
}

__global__ void apply_table(const unsigned char* input, const unsigned char* table,
                            unsigned char* output, int N) {
    // Look up each pixel in the table.
}

// The pointers are device pointers.
extern "C" void solve(const unsigned char* input, unsigned char* output, int N) {
    // Allocate the counts and the table, and launch the three kernels.
}
