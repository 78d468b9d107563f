// A block copies its tile of the input, with the halo, to shared memory. Each thread computes 8
// outputs in depth. With 5 taps in depth, 17 loads supply 40 multiply-adds, where the baseline
// needs 80.
#include <cuda_runtime.h>

constexpr int HALO = 4;  // the largest side of a kernel, less one
constexpr int WIDTH = 32;
constexpr int HEIGHT = 8;
constexpr int RUN = 8;

struct Shape {
    int depth, rows, cols;
};

// DEPTH is the kernel's depth. As a constant, it lets `line` and `sums` stay in registers.
template <int DEPTH>
__global__ void convolve(const float* input, const float* kernel, float* output, Shape in,
                         Shape taps, Shape out) {
    constexpr int SLICES = RUN + DEPTH - 1, ROWS = HEIGHT + HALO, COLS = WIDTH + HALO;
    __shared__ float tile[SLICES][ROWS][COLS];
    __shared__ float weights[DEPTH * (HALO + 1) * (HALO + 1)];
    int front = blockIdx.z * RUN, top = blockIdx.y * HEIGHT, left = blockIdx.x * WIDTH;
    int t = threadIdx.y * WIDTH + threadIdx.x;
    for (int at = t; at < ROWS * COLS; at += WIDTH * HEIGHT) {
        int y = at / COLS, x = at % COLS;
        bool inside = top + y < in.rows && left + x < in.cols;
        int first = (front * in.rows + top + y) * in.cols + left + x;
#pragma unroll
        for (int z = 0; z < SLICES; ++z) {
            bool exists = inside && front + z < in.depth;
            tile[z][y][x] = exists ? input[first + z * in.rows * in.cols] : 0.0f;
        }
    }
    if (t < DEPTH * taps.rows * taps.cols) weights[t] = kernel[t];
    __syncthreads();

    float sums[RUN] = {};
    for (int r = 0; r < taps.rows; ++r) {
        for (int c = 0; c < taps.cols; ++c) {
            float line[SLICES];
#pragma unroll
            for (int z = 0; z < SLICES; ++z) line[z] = tile[z][threadIdx.y + r][threadIdx.x + c];
#pragma unroll
            for (int d = 0; d < DEPTH; ++d) {
                float tap = weights[(d * taps.rows + r) * taps.cols + c];
#pragma unroll
                for (int z = 0; z < RUN; ++z) sums[z] += line[z + d] * tap;
            }
        }
    }
    int j = top + threadIdx.y, k = left + threadIdx.x;
    if (j >= out.rows || k >= out.cols) return;
#pragma unroll
    for (int z = 0; z < RUN; ++z)
        if (front + z < out.depth) output[((front + z) * out.rows + j) * out.cols + k] = sums[z];
}

extern "C" void solve(const float* input, const float* kernel, float* output, int input_depth,
                      int input_rows, int input_cols, int kernel_depth, int kernel_rows,
                      int kernel_cols) {
    Shape in = {input_depth, input_rows, input_cols};
    Shape taps = {kernel_depth, kernel_rows, kernel_cols};
    Shape out = {in.depth - taps.depth + 1, in.rows - taps.rows + 1, in.cols - taps.cols + 1};
    dim3 grid((out.cols + WIDTH - 1) / WIDTH, (out.rows + HEIGHT - 1) / HEIGHT,
              (out.depth + RUN - 1) / RUN);
    dim3 block(WIDTH, HEIGHT);
    switch (taps.depth) {
        case 1: convolve<1><<<grid, block>>>(input, kernel, output, in, taps, out); break;
        case 2: convolve<2><<<grid, block>>>(input, kernel, output, in, taps, out); break;
        case 3: convolve<3><<<grid, block>>>(input, kernel, output, in, taps, out); break;
        case 4: convolve<4><<<grid, block>>>(input, kernel, output, in, taps, out); break;
        case 5: convolve<5><<<grid, block>>>(input, kernel, output, in, taps, out); break;
    }
}
