#include <musa_runtime.h>

__global__ void embed(const int* token_ids, const int* position_ids, const float* token_embeddings,
                      const float* position_embeddings, const float* gamma, const float* beta,
                      float* output, int T, int D, float eps) {
    // Add one token's two rows, and normalize the sum.
}

// The pointers are device pointers.
extern "C" void solve(const int* token_ids, const int* position_ids, const float* token_embeddings,
                      const float* position_embeddings, const float* gamma, const float* beta,
                      float* output, int B, int T, int V, int P, int D, float eps) {
    // Give each of the B * T tokens a group of threads.
}
