// Two fixes: a barrier between loading the tile and reading it, and an atomic for the count.
#include <cuda_runtime.h>

constexpr int kThreads = 256;

__global__ void find_peaks(const int* input, int* is_peak, int* count, int N) {
    __shared__ int tile[kThreads + 2];
    int t = threadIdx.x, i = blockIdx.x * kThreads + t;
    if (i < N) tile[t + 1] = input[i];
    if (t == 0 && i > 0) tile[0] = input[i - 1];
    if (t == kThreads - 1 && i + 1 < N) tile[t + 2] = input[i + 1];
    __syncthreads();
    bool peak = i > 0 && i + 1 < N && tile[t + 1] > tile[t] && tile[t + 1] > tile[t + 2];
    if (i < N) is_peak[i] = peak;
    int peaks = __syncthreads_count(peak);
    if (t == 0) atomicAdd(count, peaks);
}

extern "C" void solve(const int* input, int* is_peak, int* count, int N) {
    find_peaks<<<(N + kThreads - 1) / kThreads, kThreads>>>(input, is_peak, count, N);
}
