// A matrix product of filters and windows. The matrix of windows is never stored, which saves its
// memory traffic: each element is loaded from the image while the shared tile is filled. A thread
// keeps 8 filters by 4 pixels in registers, so each load is used several times.
#include <cuda_runtime.h>

constexpr int BLOCK = 128;
constexpr int TILE = 64;
constexpr int DEPTH = 16;
constexpr int LOADS = TILE * DEPTH / BLOCK;

struct Shape {
    int N, C, H, W, K, R, stride, padding, rows, cols;  // the output is rows x cols
};

// Where a tap lies within its window. A table of these keeps divisions out of the main loop.
struct __align__(8) Tap {
    int offset;
    short i, j;
};

// The table is padded to whole steps with taps that lie outside any image.
__global__ void list_taps(Tap* table, int count, Shape s) {
    int tap = blockIdx.x * BLOCK + threadIdx.x;
    if (tap >= count) return;
    int c = tap / (s.R * s.R);
    short i = c < s.C ? tap / s.R % s.R : s.H + s.padding, j = tap % s.R;
    table[tap] = {(c * s.H + i) * s.W + j, i, j};
}

__global__ void convolve(const float* input, const float* weight, const Tap* table, float* output,
                         Shape s) {
    __shared__ __align__(16) float a_tile[DEPTH][TILE + 4], b_tile[DEPTH][TILE];
    int t = threadIdx.x, taps = s.C * s.R * s.R, pixels = s.rows * s.cols;
    int first_filter = blockIdx.y * TILE, first_pixel = blockIdx.x * TILE, n = blockIdx.z;
    // The window that this thread loads. Threads past the last window load the last one again.
    int pixel = min(first_pixel + t % TILE, pixels - 1);
    int top = pixel / s.cols * s.stride - s.padding, left = pixel % s.cols * s.stride - s.padding;
    int corner = (n * s.C * s.H + top) * s.W + left;
    int y = t / 16 * 8, x = t % 16 * 4;
    float sums[8][4] = {};
    for (int first = 0; first < taps; first += DEPTH) {
#pragma unroll
        for (int pass = 0; pass < LOADS; ++pass) {
            int filter = pass * (BLOCK / DEPTH) + t / DEPTH, k = first_filter + filter;
            bool exists = k < s.K && first + t % DEPTH < taps;
            a_tile[t % DEPTH][filter] = exists ? weight[k * taps + first + t % DEPTH] : 0.0f;

            int depth = pass * (BLOCK / TILE) + t / TILE;
            Tap tap = table[first + depth];
            bool inside = unsigned(top + tap.i) < s.H && unsigned(left + tap.j) < s.W;
            b_tile[depth][t % TILE] = inside ? input[corner + tap.offset] : 0.0f;
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; ++k) {
            float4 low = *reinterpret_cast<float4*>(&a_tile[k][y]);
            float4 high = *reinterpret_cast<float4*>(&a_tile[k][y + 4]);
            float4 b4 = *reinterpret_cast<float4*>(&b_tile[k][x]);
            float a[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
            float b[] = {b4.x, b4.y, b4.z, b4.w};
            for (int r = 0; r < 8; ++r)
                for (int c = 0; c < 4; ++c) sums[r][c] += a[r] * b[c];
        }
        __syncthreads();
    }
#pragma unroll
    for (int r = 0; r < 8; ++r) {
        for (int c = 0; c < 4; ++c) {
            int k = first_filter + y + r, at = first_pixel + x + c;
            if (k < s.K && at < pixels) output[(n * s.K + k) * pixels + at] = sums[r][c];
        }
    }
}

extern "C" void solve(const float* input, const float* weight, float* output, int N, int C, int H,
                      int W, int K, int R, int stride, int padding) {
    int rows = (H + 2 * padding - R) / stride + 1, cols = (W + 2 * padding - R) / stride + 1;
    Shape s{N, C, H, W, K, R, stride, padding, rows, cols};
    int count = (C * R * R + DEPTH - 1) / DEPTH * DEPTH;
    Tap* table;
    cudaMalloc(&table, count * sizeof(Tap));
    list_taps<<<(count + BLOCK - 1) / BLOCK, BLOCK>>>(table, count, s);
    dim3 grid((rows * cols + TILE - 1) / TILE, (K + TILE - 1) / TILE, N);
    convolve<<<grid, BLOCK>>>(input, weight, table, output, s);
    cudaFree(table);
}
