// Mistake: cells outside the plane count as 0, as in a convolution. At an edge where every input is
// negative, the maximum is then 0.
#include <cuda_runtime.h>
#include <float.h>

constexpr int BLOCK = 256;

__global__ void pool(const float* input, float* output, int planes, int H, int W, int H_out,
                     int W_out, int kernel_size, int stride, int padding) {
    int at = blockIdx.x * BLOCK + threadIdx.x;
    int j = at % W_out, i = at / W_out % H_out, plane = at / W_out / H_out;
    if (plane >= planes) return;
    int top = i * stride - padding, left = j * stride - padding;
    float largest = -FLT_MAX;
    for (int y = top; y < top + kernel_size; ++y) {
        for (int x = left; x < left + kernel_size; ++x) {
            bool inside = y >= 0 && y < H && x >= 0 && x < W;
            largest = fmaxf(largest, inside ? input[(plane * H + y) * W + x] : 0.0f);
        }
    }
    output[at] = largest;
}

extern "C" void solve(const float* input, float* output, int N, int C, int H, int W,
                      int kernel_size, int stride, int padding) {
    int H_out = (H + 2 * padding - kernel_size) / stride + 1;
    int W_out = (W + 2 * padding - kernel_size) / stride + 1;
    int blocks = (N * C * H_out * W_out + BLOCK - 1) / BLOCK;
    pool<<<blocks, BLOCK>>>(input, output, N * C, H, W, H_out, W_out, kernel_size, stride, padding);
}
