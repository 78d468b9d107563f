// A thread pools a whole plane. There are only a few hundred planes, so most of the GPU is idle,
// and no two lanes of a warp read the same cache line.
#include <cuda_runtime.h>
#include <float.h>

constexpr int BLOCK = 64;

__global__ void pool(const float* input, float* output, int planes, int H, int W, int kernel_size,
                     int stride, int padding) {
    int plane = blockIdx.x * BLOCK + threadIdx.x;
    if (plane >= planes) return;
    int H_out = (H + 2 * padding - kernel_size) / stride + 1;
    int W_out = (W + 2 * padding - kernel_size) / stride + 1;
    for (int at = 0; at < H_out * W_out; ++at) {
        int top = at / W_out * stride - padding, left = at % W_out * stride - padding;
        float largest = -FLT_MAX;
        for (int y = max(top, 0); y < min(top + kernel_size, H); ++y)
            for (int x = max(left, 0); x < min(left + kernel_size, W); ++x)
                largest = fmaxf(largest, input[(plane * H + y) * W + x]);
        output[plane * H_out * W_out + at] = largest;
    }
}

extern "C" void solve(const float* input, float* output, int N, int C, int H, int W,
                      int kernel_size, int stride, int padding) {
    pool<<<(N * C + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, N * C, H, W, kernel_size, stride,
                                                 padding);
}
