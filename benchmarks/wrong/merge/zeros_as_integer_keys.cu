// Wrong when 0 comes before -0, as in A = [0, -0] and B = [-0]. The two are equal, so A is in
// order, but their integer keys are not. Two elements get the same place, and C[0] is not written.
#include <cuda_runtime.h>

__device__ unsigned key(float x) {
    unsigned bits = __float_as_uint(x);
    return bits >> 31 ? ~bits : bits | 0x80000000u;
}

// The number of elements of `sorted` with a key below `limit`.
__device__ int count_below(const float* sorted, int length, unsigned limit) {
    int low = 0, high = length;
    while (low < high) {
        int middle = (low + high) / 2;
        if (key(sorted[middle]) < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

__global__ void merge(const float* A, const float* B, float* C, int M, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < M) C[i + count_below(B, N, key(A[i]))] = A[i];
    if (i < N) C[i + count_below(A, M, key(B[i]) + 1)] = B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
    merge<<<(max(M, N) + 255) / 256, 256>>>(A, B, C, M, N);
}
