#include <musa_bf16.h>
#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const __mt_bfloat16* A, const __mt_bfloat16* B, __mt_bfloat16* C, int M,
                      int N, int K) {
    // A is M x K, B is N x K and C is M x N. Keep the sums in float.
}
