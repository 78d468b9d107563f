// The searches are independent, yet one block does them all, on one multiprocessor.
#include <cuda_runtime.h>

constexpr int BLOCK = 1024;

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
    for (int i = threadIdx.x; i < M; i += BLOCK) C[i + count_before(B, N, A[i], false)] = A[i];
    for (int j = threadIdx.x; j < N; j += BLOCK) C[j + count_before(A, M, B[j], true)] = B[j];
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
    merge<<<1, BLOCK>>>(A, B, C, M, N);
}
