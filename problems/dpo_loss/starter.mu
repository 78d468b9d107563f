#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const float* chosen_logps, const float* rejected_logps,
                      const float* chosen_ref_logps, const float* rejected_ref_logps, float* output,
                      float beta, int B) {
    // z can be in the thousands, with either sign. output[0] starts at zero.
}
