// A block transposes a tile in shared memory, so warps both read and write global memory along
// rows, which coalesces. The remaining cost is in shared memory: a column of the tile is in a
// single bank, so reading it takes 32 passes.
#include <cuda_runtime.h>

constexpr int TILE = 32;
constexpr int HEIGHT = 8;  // rows of threads; each thread moves TILE / HEIGHT elements

__global__ void transpose(const float* input, float* output, int rows, int cols) {
    __shared__ float tile[TILE][TILE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int x = threadIdx.x;
    for (int step = 0; step < TILE; step += HEIGHT) {
        int y = threadIdx.y + step;
        if (top + y < rows && left + x < cols) tile[y][x] = input[(top + y) * cols + left + x];
    }
    __syncthreads();
    for (int step = 0; step < TILE; step += HEIGHT) {
        int y = threadIdx.y + step;
        if (left + y < cols && top + x < rows) output[(left + y) * rows + top + x] = tile[x][y];
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    transpose<<<grid, dim3(TILE, HEIGHT)>>>(input, output, rows, cols);
}
