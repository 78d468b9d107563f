#include <cuda_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const float* signal, float* spectrum, int N) {
    // Each array holds N pairs of a real and an imaginary part. N may be any length.
}
