// One float of padding shifts each row of the tile by one bank. A column is then spread over all 32
// banks, and is read in one pass. The remaining limit is DRAM, which is fastest with long runs of
// consecutive addresses and many loads in progress. So the tile is larger, and each thread moves
// several elements.
#include <cuda_runtime.h>

constexpr int TILE = 64;
constexpr int HEIGHT = 8;  // rows of threads; each thread moves TILE / HEIGHT elements

__global__ void transpose(const float* __restrict__ input, float* __restrict__ output, int rows,
                          int cols) {
    __shared__ float tile[TILE][TILE + 1];
    // Consecutive blocks go down the input, so that together they write whole rows of the output.
    int top = blockIdx.x * TILE, left = blockIdx.y * TILE;
    int x = threadIdx.x;
#pragma unroll
    for (int step = 0; step < TILE; step += HEIGHT) {
        int y = threadIdx.y + step;
        if (top + y < rows && left + x < cols) tile[y][x] = input[(top + y) * cols + left + x];
    }
    __syncthreads();
#pragma unroll
    for (int step = 0; step < TILE; step += HEIGHT) {
        int y = threadIdx.y + step;
        if (left + y < cols && top + x < rows) output[(left + y) * rows + top + x] = tile[x][y];
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    dim3 grid((rows + TILE - 1) / TILE, (cols + TILE - 1) / TILE);
    transpose<<<grid, dim3(TILE, HEIGHT)>>>(input, output, rows, cols);
}
