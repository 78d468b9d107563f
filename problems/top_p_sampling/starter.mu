#include <musa_runtime.h>

__global__ void sample(const float* logits, const float* p, const int* seed, int* sampled_token,
                       int vocab_size) {
    // Find the nucleus, then draw one of its tokens.
}

// The pointers are device pointers, including p and seed.
extern "C" void solve(const float* logits, const float* p, const int* seed, int* sampled_token,
                      int vocab_size) {
    // One block is enough.
}
