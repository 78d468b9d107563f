// Wrong when K * rows > 65,535, as with K = H = 256, R = stride = 1 and N = C = W = 1: gridDim.y
// is too large, so the launch fails.
#include <cuda_runtime.h>

__global__ void convolve(const float* input, const float* weight, float* output, int C, int H,
                         int W, int K, int R, int stride, int padding, int rows, int cols) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int k = blockIdx.y / rows, row = blockIdx.y % rows, n = blockIdx.z;
    if (col >= cols) return;
    float sum = 0.0f;
    for (int c = 0; c < C; ++c)
        for (int i = 0; i < R; ++i)
            for (int j = 0; j < R; ++j) {
                int y = row * stride - padding + i, x = col * stride - padding + j;
                if (y >= 0 && y < H && x >= 0 && x < W)
                    sum += weight[((k * C + c) * R + i) * R + j] *
                           input[((n * C + c) * H + y) * W + x];
            }
    output[((n * K + k) * rows + row) * cols + col] = sum;
}

extern "C" void solve(const float* input, const float* weight, float* output, int N, int C, int H,
                      int W, int K, int R, int stride, int padding) {
    int rows = (H + 2 * padding - R) / stride + 1, cols = (W + 2 * padding - R) / stride + 1;
    dim3 grid((cols + 31) / 32, K * rows, N);
    convolve<<<grid, 32>>>(input, weight, output, C, H, W, K, R, stride, padding, rows, cols);
}
