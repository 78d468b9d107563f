#include <musa_fp16.h>
#include <musa_runtime.h>
#include <stdint.h>

// The pointers are device pointers.
extern "C" void solve(const half* x, const uint8_t* w_q, const half* scales, half* y, int M, int N,
                      int K, int group_size) {
    // x is M x K, w_q is N x (K / 2), scales is N x (K / group_size) and y is M x N.
}
