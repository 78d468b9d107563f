// One block moves along the array and carries the total with it. That needs no second pass, but it
// keeps one multiprocessor busy and the rest idle.
#include <cuda_runtime.h>

constexpr int BLOCK = 1024;

// Returns the sum of `mine` over this thread and those before it. After each step, a slot holds the
// sum of the 2 * reach values that end at that slot.
__device__ float scan_block(float mine) {
    __shared__ float sums[BLOCK];
    int t = threadIdx.x;
    for (int reach = 1; reach < BLOCK; reach *= 2) {
        sums[t] = mine;
        __syncthreads();
        if (t >= reach) mine += sums[t - reach];
        __syncthreads();
    }
    return mine;
}

__global__ void scan(const float* input, float* output, int N) {
    __shared__ float total;
    float carry = 0.0f;
    for (int first = 0; first < N; first += BLOCK) {
        int i = first + threadIdx.x;
        float sum = carry + scan_block(i < N ? input[i] : 0.0f);
        if (i < N) output[i] = sum;
        if (threadIdx.x == BLOCK - 1) total = sum;
        __syncthreads();
        carry = total;
    }
}

extern "C" void solve(const float* input, float* output, int N) {
    scan<<<1, BLOCK>>>(input, output, N);
}
