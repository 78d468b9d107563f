// Each output has its own thread, which computes every score again. That is d times the work. A
// warp covers four queries, so each of its loads of Q touches four cache lines.
#include <cuda_runtime.h>
#include <math.h>

constexpr int BLOCK = 128;

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int N,
                       int d) {
    // A warp covers four queries, and eight columns of each.
    int i = blockIdx.x * (BLOCK / 8) + threadIdx.x / 8, column = blockIdx.y * 8 + threadIdx.x % 8;
    if (i >= N || column >= d) return;
    int head = blockIdx.z * N * d;
    float top = -INFINITY, total = 0.0f, sum = 0.0f;
    for (int j = 0; j < N; ++j) {
        float dot = 0.0f;
        for (int c = 0; c < d; ++c) dot += Q[head + i * d + c] * K[head + j * d + c];
        float score = dot / sqrtf(d), old = top;
        top = fmaxf(top, score);
        float shrink = expf(old - top), weight = expf(score - top);
        total = total * shrink + weight;
        sum = sum * shrink + weight * V[head + j * d + column];
    }
    output[head + i * d + column] = sum / total;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int H, int N,
                      int d) {
    dim3 grid((N * 8 + BLOCK - 1) / BLOCK, (d + 7) / 8, H);
    attend<<<grid, BLOCK>>>(Q, K, V, output, N, d);
}
