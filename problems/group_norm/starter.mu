#include <musa_runtime.h>

__global__ void normalize_groups(const float* X, const float* gamma, const float* beta, float* Y,
                                 int C, int H, int W, int G, float eps) {
    // Find the mean and variance of one group of one image, then write that group.
}

// The pointers are device pointers.
extern "C" void solve(const float* X, const float* gamma, const float* beta, float* Y, int N, int C,
                      int H, int W, int G, float eps) {
    // There are N * G groups in all.
}
