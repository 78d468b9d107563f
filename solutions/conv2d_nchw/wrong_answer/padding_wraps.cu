// Mistake: only the flat index is tested. A tap to the left or right of the image then reads the
// far end of the neighbouring row instead of 0.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

struct Shape {
    int N, C, H, W, K, R, stride, padding, rows, cols;  // the output is rows x cols
};

__global__ void convolve(const float* input, const float* weight, float* output, Shape s) {
    int at = blockIdx.x * BLOCK + threadIdx.x;
    if (at >= s.N * s.K * s.rows * s.cols) return;
    int col = at % s.cols, row = at / s.cols % s.rows;
    int k = at / (s.cols * s.rows) % s.K, n = at / (s.cols * s.rows * s.K);
    float sum = 0.0f;
    for (int c = 0; c < s.C; ++c) {
        for (int i = 0; i < s.R; ++i) {
            for (int j = 0; j < s.R; ++j) {
                int y = row * s.stride - s.padding + i, x = col * s.stride - s.padding + j;
                if (y * s.W + x >= 0 && y * s.W + x < s.H * s.W) {
                    sum += input[((n * s.C + c) * s.H + y) * s.W + x] *
                           weight[((k * s.C + c) * s.R + i) * s.R + j];
                }
            }
        }
    }
    output[at] = sum;
}

extern "C" void solve(const float* input, const float* weight, float* output, int N, int C, int H,
                      int W, int K, int R, int stride, int padding) {
    int rows = (H + 2 * padding - R) / stride + 1, cols = (W + 2 * padding - R) / stride + 1;
    Shape s{N, C, H, W, K, R, stride, padding, rows, cols};
    convolve<<<(N * K * rows * cols + BLOCK - 1) / BLOCK, BLOCK>>>(input, weight, output, s);
}
