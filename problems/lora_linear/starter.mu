#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const float* x, const float* W, const float* A, const float* B, float* output,
                      int batch, int d_in, int d_out, int rank, float lora_scale) {
    // W is d_out x d_in, A is rank x d_in and B is d_out x rank.
}
