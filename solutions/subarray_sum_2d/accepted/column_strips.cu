// Each thread adds up 32 rows of one column in a register, so a block needs one reduction for 8,192
// elements. A warp still lies along a row, so its loads coalesce.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int STEPS = 32;  // rows for each thread

// Lane 0 gets the total.
__device__ int warp_sum(int value) {
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

// Thread 0 gets the total.
__device__ int block_sum(int value) {
    __shared__ int warp_sums[BLOCK / 32];
    value = warp_sum(value);
    if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = value;
    __syncthreads();
    if (threadIdx.x >= 32) return 0;
    return warp_sum(threadIdx.x < BLOCK / 32 ? warp_sums[threadIdx.x] : 0);
}

__global__ void sum(const int* corner, int* output, int rows, int cols, int stride) {
    int top = blockIdx.y * STEPS, col = blockIdx.x * BLOCK + threadIdx.x;
    int mine = 0;
    if (col < cols) {
        const int* column = corner + top * stride + col;
        // A full strip needs no bounds checks, so many of its loads can be in progress at once.
        if (top + STEPS <= rows) {
#pragma unroll
            for (int step = 0; step < STEPS; ++step) mine += column[step * stride];
        } else {
            for (int step = 0; top + step < rows; ++step) mine += column[step * stride];
        }
    }
    mine = block_sum(mine);
    if (threadIdx.x == 0) atomicAdd(output, mine);
}

extern "C" void solve(const int* input, int* output, int N, int M, int S_ROW, int E_ROW, int S_COL,
                      int E_COL) {
    int rows = E_ROW - S_ROW + 1, cols = E_COL - S_COL + 1;
    dim3 grid((cols + BLOCK - 1) / BLOCK, (rows + STEPS - 1) / STEPS);
    sum<<<grid, BLOCK>>>(input + S_ROW * M + S_COL, output, rows, cols, M);
}
