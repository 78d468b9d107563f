// A block copies its tile of the input, with the halo, to shared memory. Each thread computes a
// column of 8 outputs, and slides a window of registers down the tile. So two loads supply 8
// multiply-adds. In the baseline they supply one.
#include <cuda_runtime.h>

constexpr int MAX_SIDE = 31;
constexpr int WARPS = 8;
constexpr int RUN = 8;
constexpr int TILE_ROWS = WARPS * RUN;
constexpr int PITCH = 32 + MAX_SIDE - 1;

__global__ void convolve(const float* input, const float* kernel, float* output, int input_rows,
                         int input_cols, int kernel_rows, int kernel_cols) {
    __shared__ float tile[TILE_ROWS + MAX_SIDE - 1][PITCH];
    __shared__ float taps[MAX_SIDE][MAX_SIDE];
    int rows = input_rows - kernel_rows + 1, cols = input_cols - kernel_cols + 1;
    int top = blockIdx.y * TILE_ROWS, left = blockIdx.x * 32;
    for (int y = threadIdx.y; y < TILE_ROWS + kernel_rows - 1; y += WARPS) {
        for (int x = threadIdx.x; x < 32 + kernel_cols - 1; x += 32) {
            bool inside = top + y < input_rows && left + x < input_cols;
            tile[y][x] = inside ? input[(top + y) * input_cols + left + x] : 0.0f;
        }
    }
    for (int m = threadIdx.y; m < kernel_rows; m += WARPS)
        if (threadIdx.x < kernel_cols) taps[m][threadIdx.x] = kernel[m * kernel_cols + threadIdx.x];
    __syncthreads();

    float sums[RUN] = {};
    for (int n = 0; n < kernel_cols; ++n) {
        const float* column = &tile[threadIdx.y * RUN][threadIdx.x + n];
        float held[RUN];
#pragma unroll
        for (int r = 0; r < RUN - 1; ++r) held[r] = column[r * PITCH];
        // After unrolling, every index is a constant, so sliding the window moves no values.
#pragma unroll
        for (int m = 0; m < MAX_SIDE; ++m) {
            if (m >= kernel_rows) break;
            held[(m + RUN - 1) % RUN] = column[(m + RUN - 1) * PITCH];
            float tap = taps[m][n];
#pragma unroll
            for (int r = 0; r < RUN; ++r) sums[r] += held[(m + r) % RUN] * tap;
        }
    }
#pragma unroll
    for (int r = 0; r < RUN; ++r) {
        int i = top + threadIdx.y * RUN + r, j = left + threadIdx.x;
        if (i < rows && j < cols) output[i * cols + j] = sums[r];
    }
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_rows,
                      int input_cols, int kernel_rows, int kernel_cols) {
    int rows = input_rows - kernel_rows + 1, cols = input_cols - kernel_cols + 1;
    dim3 grid((cols + 31) / 32, (rows + TILE_ROWS - 1) / TILE_ROWS);
    convolve<<<grid, dim3(32, WARPS)>>>(input, kernel, output, input_rows, input_cols, kernel_rows,
                                        kernel_cols);
}
