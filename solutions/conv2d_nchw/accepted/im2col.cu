// Each window becomes a column of a matrix, so the layer is one matrix product per image. With
// shared tiles, each loaded value is used for 32 outputs, and the inner loop has no edges to test.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int TILE = 32;
constexpr int EACH = TILE * TILE / BLOCK;  // filters for each thread

struct Shape {
    int N, C, H, W, K, R, stride, padding, rows, cols;  // the output is rows x cols
};

// `columns` is N x (C * R * R) x (rows * cols). A thread copies one channel of one window.
__global__ void unfold(const float* input, float* columns, Shape s) {
    int at = blockIdx.x * BLOCK + threadIdx.x, pixels = s.rows * s.cols;
    if (at >= s.N * s.C * pixels) return;
    int plane = at / pixels, pixel = at % pixels;
    int top = pixel / s.cols * s.stride - s.padding, left = pixel % s.cols * s.stride - s.padding;
    columns += plane * s.R * s.R * pixels + pixel;
    for (int y = top; y < top + s.R; ++y) {
        for (int x = left; x < left + s.R; ++x, columns += pixels) {
            bool inside = y >= 0 && y < s.H && x >= 0 && x < s.W;
            *columns = inside ? input[(plane * s.H + y) * s.W + x] : 0.0f;
        }
    }
}

__global__ void multiply(const float* weight, const float* columns, float* output, int K, int taps,
                         int pixels) {
    __shared__ float a[TILE][TILE], b[TILE][TILE];
    int x = threadIdx.x % TILE, y = threadIdx.x / TILE * EACH;
    int pixel = blockIdx.x * TILE + x, k = blockIdx.y * TILE + y, n = blockIdx.z;
    float sums[EACH] = {};
    for (int first = 0; first < taps; first += TILE) {
        for (int r = 0; r < EACH; ++r) {
            int tap = first + y + r;
            a[y + r][x] = k + r < K && first + x < taps ? weight[(k + r) * taps + first + x] : 0.0f;
            b[y + r][x] =
                tap < taps && pixel < pixels ? columns[(n * taps + tap) * pixels + pixel] : 0.0f;
        }
        __syncthreads();
#pragma unroll
        for (int t = 0; t < TILE; ++t) {
            for (int r = 0; r < EACH; ++r) sums[r] += a[y + r][t] * b[t][x];
        }
        __syncthreads();
    }
    for (int r = 0; r < EACH; ++r) {
        if (k + r < K && pixel < pixels) output[(n * K + k + r) * pixels + pixel] = sums[r];
    }
}

extern "C" void solve(const float* input, const float* weight, float* output, int N, int C, int H,
                      int W, int K, int R, int stride, int padding) {
    int rows = (H + 2 * padding - R) / stride + 1, cols = (W + 2 * padding - R) / stride + 1;
    Shape s{N, C, H, W, K, R, stride, padding, rows, cols};
    int taps = C * R * R, pixels = rows * cols;
    float* columns;
    cudaMalloc(&columns, N * taps * pixels * sizeof(float));
    unfold<<<(N * C * pixels + BLOCK - 1) / BLOCK, BLOCK>>>(input, columns, s);
    dim3 grid((pixels + TILE - 1) / TILE, (K + TILE - 1) / TILE, N);
    multiply<<<grid, BLOCK>>>(weight, columns, output, K, taps, pixels);
    cudaFree(columns);
}
