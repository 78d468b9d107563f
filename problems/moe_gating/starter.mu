#include <musa_runtime.h>

__global__ void choose_experts(const float* logits, float* topk_weights, int* topk_indices, int M,
                               int E, int k) {
    // Find one token's k largest logits in order, then take their softmax.
}

// The pointers are device pointers.
extern "C" void solve(const float* logits, float* topk_weights, int* topk_indices, int M, int E,
                      int k) {
    // The tokens are independent.
}
