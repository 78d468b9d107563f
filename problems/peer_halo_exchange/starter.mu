#include <musa_runtime.h>

#include <utility>

constexpr int BLOCK = 256;

// One step for one half. `above` and `below` are the rows next to it, or null at the grid's edge.
__global__ void relax(const float* old, float* next, const float* above, const float* below,
                      int rows, int cols) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= rows * cols) return;
    int row = i / cols, col = i % cols;
    float up = row > 0 ? old[i - cols] : above ? above[col] : 0.0f;
    float down = row < rows - 1 ? old[i + cols] : below ? below[col] : 0.0f;
    float left = col > 0 ? old[i - 1] : 0.0f;
    float right = col < cols - 1 ? old[i + 1] : 0.0f;
    next[i] = 0.25f * (up + down + left + right);
}

// top is in the memory of GPU 0, which is the current GPU. bottom is in the memory of GPU 1.
extern "C" void solve(float* top, float* bottom, int rows, int cols, int steps) {
    // On each GPU, make a stream, an event, a second buffer and room for one row.
    // In each step, fetch the other half's nearest row, and launch relax.
    // Leave the results in top and bottom.
}
