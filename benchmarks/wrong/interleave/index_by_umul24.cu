// Wrong for N > 2^24: __umul24 uses only the low 24 bits of i, so the later pairs overwrite the
// first ones.
#include <cuda_runtime.h>

__global__ void interleave(const float* A, const float* B, float* output, int N) {
    int i = __umul24(blockIdx.x, blockDim.x) + threadIdx.x;
    if (i >= N) return;
    unsigned place = __umul24(i, 2);
    output[place] = A[i];
    output[place + 1] = B[i];
}

extern "C" void solve(const float* A, const float* B, float* output, int N) {
    interleave<<<(N + 255) / 256, 256>>>(A, B, output, N);
}
