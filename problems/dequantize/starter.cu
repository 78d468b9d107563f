#include <cuda_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const float* X, const float* S, float* Y, int M, int N, int TILE_SIZE) {
    // S has one scale for each tile of X, including the smaller tiles at the edges.
}
