// One thread for each element, with a warp along a row. The cache serves the scales.
#include <cuda_runtime.h>

constexpr int WIDTH = 128;
constexpr int HEIGHT = 2;

__global__ void dequantize(const float* X, const float* S, float* Y, int M, int N, int tile,
                           int tiles_across) {
    int row = blockIdx.y * HEIGHT + threadIdx.y, col = blockIdx.x * WIDTH + threadIdx.x;
    if (row >= M || col >= N) return;
    Y[row * N + col] = X[row * N + col] * S[row / tile * tiles_across + col / tile];
}

extern "C" void solve(const float* X, const float* S, float* Y, int M, int N, int TILE_SIZE) {
    int tiles_across = (N + TILE_SIZE - 1) / TILE_SIZE;
    dim3 grid((N + WIDTH - 1) / WIDTH, (M + HEIGHT - 1) / HEIGHT);
    dequantize<<<grid, dim3(WIDTH, HEIGHT)>>>(X, S, Y, M, N, TILE_SIZE, tiles_across);
}
