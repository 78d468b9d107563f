// The slice and the row come from the block's index, so no thread divides by a side of the box.
// Each warp reads four whole rows, and a block needs one reduction for 32 rows.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int WARPS = BLOCK / 32;
constexpr int STEPS = 4;  // rows for each warp
constexpr int MAX_COLS = 512;

struct Box {
    const int* corner;
    int slices, rows, cols;
    int slice_stride, row_stride;  // those of the whole volume
};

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

__global__ void sum(Box box, int* output) {
    const int* slice = box.corner + blockIdx.y * box.slice_stride;
    int first = blockIdx.x * WARPS * STEPS + threadIdx.x / 32, lane = threadIdx.x % 32;
    int mine = 0;
    for (int step = 0; step < STEPS; ++step) {
        int row = first + step * WARPS;
        if (row >= box.rows) break;
        const int* start = slice + row * box.row_stride + lane;
        // All the loads of a row come before its additions, so they are in progress at once.
        int values[MAX_COLS / 32];
#pragma unroll
        for (int at = 0; at < MAX_COLS / 32; ++at)
            values[at] = at * 32 + lane < box.cols ? start[at * 32] : 0;
#pragma unroll
        for (int at = 0; at < MAX_COLS / 32; ++at) mine += values[at];
    }
    mine = block_sum(mine);
    if (threadIdx.x == 0) atomicAdd(output, mine);
}

extern "C" void solve(const int* input, int* output, int N, int M, int K, int S_DEP, int E_DEP,
                      int S_ROW, int E_ROW, int S_COL, int E_COL) {
    Box box = {input + (S_DEP * M + S_ROW) * K + S_COL,
               E_DEP - S_DEP + 1, E_ROW - S_ROW + 1, E_COL - S_COL + 1,
               M * K, K};
    dim3 grid((box.rows + WARPS * STEPS - 1) / (WARPS * STEPS), box.slices);
    sum<<<grid, BLOCK>>>(box, output);
}
