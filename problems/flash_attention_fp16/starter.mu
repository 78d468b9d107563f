#include <musa_fp16.h>
#include <musa_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const half* Q, const half* K, const half* V, half* output, int H, int N,
                      int d) {
    // All four arrays are H x N x d. Keep the scores and the sums in float.
}
