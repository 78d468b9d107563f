// In two places, threads wait for other threads that never arrive.
#include <musa_runtime.h>

#include <climits>

constexpr int BLOCK = 256;

__global__ void summarise(const int* input, int* largest, int* positives, int N) {
    __shared__ int best[BLOCK];
    __shared__ int count;
    int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    int value = i < N ? input[i] : INT_MIN;
    best[t] = value;
    if (t == 0) count = 0;
    __syncthreads();

    // The lanes with a positive value vote, and the first of them counts the votes.
    if (value > 0) {
        unsigned votes = __ballot_sync(0xffffffff, true);
        if (t % 32 == __ffs(votes) - 1) atomicAdd(&count, __popc(votes));
    }

    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) {
            best[t] = max(best[t], best[t + half]);
            __syncthreads();
        }
    }
    __syncthreads();

    if (t == 0) {
        largest[blockIdx.x] = best[0];
        positives[blockIdx.x] = count;
    }
}

extern "C" void solve(const int* input, int* largest, int* positives, int N) {
    summarise<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, largest, positives, N);
}
