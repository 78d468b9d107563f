// Mistake: the runs are chained as in a prefix sum. The value that enters a run is not multiplied
// by that run's factor.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void scan_rows(const float* a, const float* x, float* h, int L) {
    __shared__ float offsets[BLOCK], entering[BLOCK];
    a += blockIdx.x * L;
    x += blockIdx.x * L;
    h += blockIdx.x * L;
    int run = (L + BLOCK - 1) / BLOCK, first = threadIdx.x * run, end = min(first + run, L);

    float offset = 0.0f;
    for (int t = first; t < end; ++t) {
        offset = a[t] * offset + x[t];
    }
    offsets[threadIdx.x] = offset;
    __syncthreads();

    if (threadIdx.x == 0) {
        float state = 0.0f;
        for (int i = 0; i < BLOCK; ++i) {
            entering[i] = state;
            state += offsets[i];
        }
    }
    __syncthreads();

    float state = entering[threadIdx.x];
    for (int t = first; t < end; ++t) {
        state = a[t] * state + x[t];
        h[t] = state;
    }
}

extern "C" void solve(const float* a, const float* x, float* h, int B, int L) {
    scan_rows<<<B, BLOCK>>>(a, x, h, L);
}
