// One block keeps the order by processing the array one part at a time, but every other
// multiprocessor is idle.
#include <cuda_runtime.h>

constexpr int BLOCK = 1024;

// The sum of `mine` over this thread and those before it.
__device__ int count_block(int mine) {
    __shared__ int counts[BLOCK];
    int t = threadIdx.x;
    for (int reach = 1; reach < BLOCK; reach *= 2) {
        counts[t] = mine;
        __syncthreads();
        if (t >= reach) mine += counts[t - reach];
        __syncthreads();
    }
    return mine;
}

__global__ void compact(const float* A, float* out, int N) {
    __shared__ int total;
    int placed = 0;
    for (int first = 0; first < N; first += BLOCK) {
        int i = first + threadIdx.x;
        bool keep = i < N && A[i] > 0.0f;
        int count = placed + count_block(keep);
        if (keep) out[count - 1] = A[i];
        if (threadIdx.x == BLOCK - 1) total = count;
        __syncthreads();
        placed = total;
    }
}

extern "C" void solve(const float* A, int N, float* out) { compact<<<1, BLOCK>>>(A, out, N); }
