#include <musa_runtime.h>

__global__ void resize(musaTextureObject_t image, float* output, int out_rows, int out_cols,
                       float scale_y, float scale_x) {
    // Compute one pixel of the output, with tex2D<float>(image, x, y).
}

// The pointers are device pointers.
extern "C" void solve(const float* input, float* output, int in_rows, int in_cols, int out_rows,
                      int out_cols) {
    // Copy the input into an array, and create a texture object that reads it.
    // Launch the kernel and wait for it. Then destroy the texture object, and free the array.
}
