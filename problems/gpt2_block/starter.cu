#include <cuda_runtime.h>

constexpr int WIDTH = 768;
constexpr int HEAD = 64;
constexpr int HIDDEN = 3072;

__global__ void linear(const float* input, const float* W, const float* bias, float* output,
                       int rows, int depth, int cols) {
    // Compute one element of input W + bias.
}

// The pointers are device pointers.
extern "C" void solve(const float* x, float* output, const float* weights, int seq_len) {
    // Norm, product, attention and product. Then norm, product, GELU and product.
}
