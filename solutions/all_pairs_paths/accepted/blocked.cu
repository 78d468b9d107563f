// Blocked Floyd-Warshall. Three launches do 32 values of k, on tiles in shared memory. So the
// matrix is read once for every 32 steps, and not once for each.
#include <cuda_runtime.h>
#include <math.h>

constexpr int TILE = 32;
constexpr int ROWS = 4;  // of a tile, for each thread

// Past the edges there are no vertices, so those distances are infinite.
__device__ float element(const float* output, int N, int i, int j) {
    return i < N && j < N ? output[i * N + j] : INFINITY;
}

// Phase 1. Each step reads what the step before wrote, so it needs a barrier.
__global__ void close_pivot(float* output, int N, int pivot) {
    __shared__ float tile[TILE][TILE];
    int y = threadIdx.y, x = threadIdx.x, i = pivot * TILE + y, j = pivot * TILE + x;
    float best = tile[y][x] = element(output, N, i, j);
    for (int k = 0; k < TILE; ++k) {
        __syncthreads();
        float through = tile[y][k] + tile[k][x];
        if (through < best) tile[y][x] = best = through;
    }
    if (i < N && j < N) output[i * N + j] = best;
}

// Improves one tile by every way through a vertex of the pivot tile.
__device__ void relax_tile(float* output, int N, int pivot, int tile_row, int tile_col) {
    __shared__ __align__(16) float to_pivot[TILE][TILE], from_pivot[TILE][TILE];
    int y = threadIdx.y * ROWS, x = threadIdx.x;
    int i = tile_row * TILE + y, j = tile_col * TILE + x;
    float best[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
        best[r] = element(output, N, i + r, j);
        to_pivot[y + r][x] = element(output, N, i + r, pivot * TILE + x);
        from_pivot[y + r][x] = element(output, N, pivot * TILE + y + r, j);
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < TILE; ++k)
        for (int r = 0; r < ROWS; ++r)
            best[r] = fminf(best[r], to_pivot[y + r][k] + from_pivot[k][x]);
#pragma unroll
    for (int r = 0; r < ROWS; ++r)
        if (i + r < N && j < N) output[(i + r) * N + j] = best[r];
}

// Phase 2. The pivot tile already holds every way among its own vertices, so one pass is enough.
__global__ void relax_cross(float* output, int N, int pivot) {
    int other = blockIdx.x;
    bool in_row = blockIdx.y == 0;
    if (other == pivot) return;
    relax_tile(output, N, pivot, in_row ? pivot : other, in_row ? other : pivot);
}

// Phase 3.
__global__ void relax_rest(float* output, int N, int pivot) {
    if (blockIdx.y == pivot || blockIdx.x == pivot) return;
    relax_tile(output, N, pivot, blockIdx.y, blockIdx.x);
}

extern "C" void solve(const float* dist, float* output, int N) {
    cudaMemcpy(output, dist, sizeof(float) * N * N, cudaMemcpyDeviceToDevice);
    int tiles = (N + TILE - 1) / TILE;
    dim3 block(TILE, TILE / ROWS);
    for (int pivot = 0; pivot < tiles; ++pivot) {
        close_pivot<<<1, dim3(TILE, TILE)>>>(output, N, pivot);
        relax_cross<<<dim3(tiles, 2), block>>>(output, N, pivot);
        relax_rest<<<dim3(tiles, tiles), block>>>(output, N, pivot);
    }
}
