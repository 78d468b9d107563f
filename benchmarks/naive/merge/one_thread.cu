// One thread merges.
#include <cuda_runtime.h>

__global__ void merge(const float* A, const float* B, float* C, int M, int N) {
    for (int i = 0, j = 0, at = 0; at < M + N; ++at)
        C[at] = j == N || (i < M && A[i] <= B[j]) ? A[i++] : B[j++];
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
    merge<<<1, 1>>>(A, B, C, M, N);
}
