// Mistake: both arrays count only the smaller elements of the other. A value that is in both arrays
// is then written twice to the same index, and a later index is never written.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void place(const float* mine, const float* other, float* C, int count, int others) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= count) return;
    int low = 0, high = others;
    while (low < high) {
        int middle = (low + high) / 2;
        if (other[middle] < mine[i])
            low = middle + 1;
        else
            high = middle;
    }
    C[i + low] = mine[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
    place<<<(M + BLOCK - 1) / BLOCK, BLOCK>>>(A, B, C, M, N);
    place<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(B, A, C, N, M);
}
