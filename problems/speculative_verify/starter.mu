#include <musa_runtime.h>

__global__ void verify(const int* draft_tokens, const float* draft_probs, const float* target_probs,
                       const float* uniform_samples, int* output_tokens, int B, int T, int V) {
    // Count one sequence's accepted tokens, then draw one more.
}

// The pointers are device pointers.
extern "C" void solve(const int* draft_tokens, const float* draft_probs, const float* target_probs,
                      const float* uniform_samples, int* output_tokens, int B, int T, int V) {
    // The sequences are independent.
}
