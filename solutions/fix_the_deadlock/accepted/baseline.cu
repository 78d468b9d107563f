// Every thread comes to every barrier. The first one also counts, so no warp needs a mask.
#include <cuda_runtime.h>

#include <climits>

constexpr int BLOCK = 256;

__global__ void summarise(const int* input, int* largest, int* positives, int N) {
    __shared__ int best[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    int value = i < N ? input[i] : INT_MIN;
    best[t] = value;
    int count = __syncthreads_count(value > 0);

    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) best[t] = max(best[t], best[t + half]);
        __syncthreads();
    }

    if (t == 0) {
        largest[blockIdx.x] = best[0];
        positives[blockIdx.x] = count;
    }
}

extern "C" void solve(const int* input, int* largest, int* positives, int N) {
    summarise<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, largest, positives, N);
}
