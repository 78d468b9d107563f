// An element's index in C is its index in its own array, plus the number of elements of the other
// array that come before it. Among equal values, those of A go first.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

// How many of the sorted `values` are below x. With `ties`, values equal to x count too.
__device__ int count_before(const float* values, int count, float x, bool ties) {
    int low = 0, high = count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (ties ? values[middle] <= x : values[middle] < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

__global__ void merge(const float* A, const float* B, float* C, int M, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x, j = i - M;
    if (i < M)
        C[i + count_before(B, N, A[i], false)] = A[i];
    else if (j < N)
        C[j + count_before(A, M, B[j], true)] = B[j];
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
    merge<<<(M + N + BLOCK - 1) / BLOCK, BLOCK>>>(A, B, C, M, N);
}
