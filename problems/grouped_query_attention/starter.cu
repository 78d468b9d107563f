#include <cuda_runtime.h>

__global__ void attend(const float* Q, const float* K, const float* V, float* output,
                       int group_size, int seq_len, int head_dim) {
    // Find the keys and values that this query head shares, and attend to them.
}

// The pointers are device pointers.
extern "C" void solve(const float* Q, const float* K, const float* V, float* output,
                      int num_q_heads, int num_kv_heads, int seq_len, int head_dim) {
    // Launch attend for every position of every query head.
}
