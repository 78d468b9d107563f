// Each block scans its own 256 elements. Their totals are scanned in the same way, and then each
// block adds the total of those before it.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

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

__global__ void scan_blocks(const float* input, float* output, float* totals, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    float sum = scan_block(i < N ? input[i] : 0.0f);
    if (i < N) output[i] = sum;
    if (threadIdx.x == BLOCK - 1) totals[blockIdx.x] = sum;
}

__global__ void add_earlier_blocks(float* output, const float* totals, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (blockIdx.x > 0 && i < N) output[i] += totals[blockIdx.x - 1];
}

extern "C" void solve(const float* input, float* output, int N) {
    int blocks = (N + BLOCK - 1) / BLOCK;
    float* totals;
    cudaMalloc(&totals, blocks * sizeof(float));
    scan_blocks<<<blocks, BLOCK>>>(input, output, totals, N);
    if (blocks > 1) {
        solve(totals, totals, blocks);
        add_earlier_blocks<<<blocks, BLOCK>>>(output, totals, N);
    }
    cudaFree(totals);
}
