// A launch for each swap.
#include <cuda_runtime.h>

__global__ void exchange(float* a, float* b) {
    float kept = *a;
    *a = *b;
    *b = kept;
}

extern "C" void solve(float* input, int N) {
    for (int i = 0; i < N / 2; ++i) exchange<<<1, 1>>>(input + i, input + N - 1 - i);
}
