#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const float* x, const float* W_gate, const float* W_up, const float* W_down,
                      float* output, int M, int d_model, int d_ffn) {
    // Compute hidden, which is M x d_ffn, in a buffer of your own. Then multiply it by W_down.
}
