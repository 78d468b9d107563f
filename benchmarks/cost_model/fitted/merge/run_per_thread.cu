// Each thread searches for the start of its run, and merges it in global memory.
#include <cuda_runtime.h>

constexpr int RUN = 8;

__global__ void merge(const float* A, const float* B, float* C, int M, int N) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * RUN;
    if (first >= M + N) return;
    int i = max(0, first - N), high = min(first, M);
    while (i < high) {
        int middle = (i + high) / 2;
        if (A[middle] <= B[first - middle - 1])
            i = middle + 1;
        else
            high = middle;
    }
    for (int at = first, j = first - i; at < min(first + RUN, M + N); ++at)
        C[at] = j >= N || (i < M && A[i] <= B[j]) ? A[i++] : B[j++];
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
    merge<<<(M + N + 256 * RUN - 1) / (256 * RUN), 256>>>(A, B, C, M, N);
}
