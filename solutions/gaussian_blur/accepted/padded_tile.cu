// The tile holds zeros outside the image, so the edges are tested once per loaded pixel, not once
// per tap. Each thread then computes a column of 8 pixels, which share most of their loads.
#include <cuda_runtime.h>

constexpr int MAX_SIDE = 21;
constexpr int WARPS = 8;
constexpr int RUN = 8;
constexpr int TILE_ROWS = WARPS * RUN;
constexpr int PITCH = 32 + MAX_SIDE - 1;

__global__ void blur(const float* input, const float* kernel, float* output, int rows, int cols,
                     int kernel_rows, int kernel_cols) {
    __shared__ float tile[TILE_ROWS + MAX_SIDE - 1][PITCH];
    __shared__ float taps[MAX_SIDE][MAX_SIDE];
    int top = blockIdx.y * TILE_ROWS, left = blockIdx.x * 32;
    for (int y = threadIdx.y; y < TILE_ROWS + kernel_rows - 1; y += WARPS) {
        for (int x = threadIdx.x; x < 32 + kernel_cols - 1; x += 32) {
            int i = top + y - kernel_rows / 2, j = left + x - kernel_cols / 2;
            tile[y][x] = i >= 0 && i < rows && j >= 0 && j < cols ? input[i * cols + j] : 0.0f;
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
    dim3 grid((input_cols + 31) / 32, (input_rows + TILE_ROWS - 1) / TILE_ROWS);
    blur<<<grid, dim3(32, WARPS)>>>(input, kernel, output, input_rows, input_cols, kernel_rows,
                                    kernel_cols);
}
