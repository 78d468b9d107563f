#include <musa_runtime.h>

constexpr int WIDTH = 512;
constexpr int HEAD = 64;
constexpr int HIDDEN = 1408;

__global__ void linear(const float* input, const float* W, float* output, int rows, int depth,
                       int cols) {
    // Compute one element of input W^T.
}

// The pointers are device pointers.
extern "C" void solve(const float* x, float* output, const float* weights, const float* cos,
                      const float* sin, int seq_len) {
    // Norm, product, RoPE, attention and product. Then norm, SwiGLU and product.
}
