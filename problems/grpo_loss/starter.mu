#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const float* rewards, const float* log_pi, const float* log_pi_old,
                      const float* log_ref, float* output, float clip_eps, float beta, int B, int G,
                      int S) {
    // Each response has one advantage, which all of its S tokens use. output[0] starts at zero.
}
