#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const float* x, const float* weight, const float* bias, float* output, int B,
                      int L, int D, int K) {
    // Tap k multiplies the input k positions earlier, in the same sequence and channel.
}
