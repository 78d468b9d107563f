#include <cuda_runtime.h>
#include <stdint.h>

__global__ void attend(const float* Q, const int8_t* K, const int8_t* V, const float* k_scale,
                       const float* v_scale, float* output, int seq_len, int d) {
    // Score one head's query against its scaled keys, and average its scaled values.
}

// The pointers are device pointers.
extern "C" void solve(const float* Q, const int8_t* K_int8, const int8_t* V_int8,
                      const float* k_scale, const float* v_scale, float* output, int num_heads,
                      int seq_len, int head_dim) {
    // Launch attend for the num_heads heads.
}
