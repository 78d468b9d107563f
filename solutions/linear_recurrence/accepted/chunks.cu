// A block for each row, and a run of steps for each thread. A run is first summarized as
// h -> factor * h + offset, which needs no earlier result, so all the runs advance at once.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void scan_rows(const float* a, const float* x, float* h, int L) {
    __shared__ float factors[BLOCK], offsets[BLOCK], entering[BLOCK];
    a += blockIdx.x * L;
    x += blockIdx.x * L;
    h += blockIdx.x * L;
    int run = (L + BLOCK - 1) / BLOCK, first = threadIdx.x * run, end = min(first + run, L);

    float factor = 1.0f, offset = 0.0f;
    for (int t = first; t < end; ++t) {
        factor *= a[t];
        offset = a[t] * offset + x[t];
    }
    factors[threadIdx.x] = factor;
    offsets[threadIdx.x] = offset;
    __syncthreads();

    if (threadIdx.x == 0) {
        float state = 0.0f;
        for (int i = 0; i < BLOCK; ++i) {
            entering[i] = state;
            state = factors[i] * state + offsets[i];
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
