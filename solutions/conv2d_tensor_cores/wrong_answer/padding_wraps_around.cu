// Mistake: one test of the pixel's index stands for the tests of its row and its column. A tap to
// the left of the image then reads the last pixel of the row above.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

constexpr int FILTERS = 32;  // of a block
constexpr int PIXELS = 8;

struct Shape {
    int N, H, W, C, K, R, stride, padding, P, Q;
};

struct alignas(16) Eight {
    half values[8];
};

__global__ void convolve(const half* input, const half* weight, half* output, Shape s) {
    const int pixel = blockIdx.x * PIXELS + threadIdx.y, k = blockIdx.y * FILTERS + threadIdx.x;
    if (pixel >= s.N * s.P * s.Q || k >= s.K) return;
    const int n = pixel / (s.P * s.Q), p = pixel / s.Q % s.P, q = pixel % s.Q;
    float sum = 0.0f;
    for (int i = 0; i < s.R; ++i) {
        for (int j = 0; j < s.R; ++j) {
            const int h = p * s.stride - s.padding + i, w = q * s.stride - s.padding + j;
            if (h * s.W + w < 0 || h * s.W + w >= s.H * s.W) continue;
            const half* channels = input + ((n * s.H + h) * s.W + w) * s.C;
            const half* tap = weight + ((k * s.R + i) * s.R + j) * s.C;
            for (int c = 0; c < s.C; c += 8) {
                const Eight a = *reinterpret_cast<const Eight*>(channels + c);
                const Eight b = *reinterpret_cast<const Eight*>(tap + c);
                for (int e = 0; e < 8; ++e)
                    sum += __half2float(a.values[e]) * __half2float(b.values[e]);
            }
        }
    }
    output[pixel * s.K + k] = __float2half(sum);
}

extern "C" void solve(const half* input, const half* weight, half* output, int N, int H, int W,
                      int C, int K, int R, int stride, int padding) {
    const int P = (H + 2 * padding - R) / stride + 1, Q = (W + 2 * padding - R) / stride + 1;
    dim3 grid((N * P * Q + PIXELS - 1) / PIXELS, (K + FILTERS - 1) / FILTERS);
    convolve<<<grid, dim3(FILTERS, PIXELS)>>>(input, weight, output,
                                              {N, H, W, C, K, R, stride, padding, P, Q});
}
