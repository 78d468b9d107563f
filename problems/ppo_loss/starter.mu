#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const float* advantages, const float* log_pi, const float* log_pi_old,
                      float* output, float clip_eps, int B, int S) {
    // The loss is minus the mean over all B * S tokens. output[0] starts at zero.
}
