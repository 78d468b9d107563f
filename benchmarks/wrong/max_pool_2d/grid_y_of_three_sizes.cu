// Wrong when N * C * ceil(H_out / 16) > 65,535, as with N = 100, C = 512, H = 17 and W = 1, with
// kernel_size = stride = 1: gridDim.y is too large, so the launch fails. No two sizes can reach
// that limit without the third.
#include <cuda_runtime.h>

#include <cfloat>

__global__ void pool(const float* input, float* output, int H, int W, int H_out, int W_out,
                     int kernel_size, int stride, int padding) {
    int bands = (H_out + 15) / 16, plane = blockIdx.y / bands;
    int i = blockIdx.y % bands * 16 + threadIdx.y, j = blockIdx.x * 16 + threadIdx.x;
    if (i >= H_out || j >= W_out) return;
    int top = i * stride - padding, left = j * stride - padding;
    float largest = -FLT_MAX;
    for (int y = max(top, 0); y < min(top + kernel_size, H); ++y)
        for (int x = max(left, 0); x < min(left + kernel_size, W); ++x)
            largest = fmaxf(largest, input[(plane * H + y) * W + x]);
    output[(plane * H_out + i) * W_out + j] = largest;
}

extern "C" void solve(const float* input, float* output, int N, int C, int H, int W,
                      int kernel_size, int stride, int padding) {
    int H_out = (H + 2 * padding - kernel_size) / stride + 1;
    int W_out = (W + 2 * padding - kernel_size) / stride + 1;
    dim3 block(16, 16), grid((W_out + 15) / 16, N * C * ((H_out + 15) / 16));
    pool<<<grid, block>>>(input, output, H, W, H_out, W_out, kernel_size, stride, padding);
}
