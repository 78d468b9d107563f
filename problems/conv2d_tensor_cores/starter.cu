#include <cuda_fp16.h>
#include <cuda_runtime.h>

// The pointers are device pointers.
extern "C" void solve(const half* input, const half* weight, half* output, int N, int H, int W,
                      int C, int K, int R, int stride, int padding) {
    // input is N x H x W x C, weight is K x R x R x C, and output is N x P x Q x K.
}
