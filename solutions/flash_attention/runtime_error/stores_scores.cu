// Mistake: the arithmetic is right, but it keeps all H x N x N scores in memory. That is more than
// the problem allows, so cudaMalloc fails.
#include <cuda_runtime.h>
#include <math.h>

constexpr int BLOCK = 128;

__global__ void attend(const float* Q, const float* K, const float* V, float* output, float* scores,
                       int N, int d) {
    int i = blockIdx.x * BLOCK + threadIdx.x, head = blockIdx.y * N;
    if (i >= N) return;
    float* row = scores + (head + i) * N;
    float top = -INFINITY, total = 0.0f;
    for (int j = 0; j < N; ++j) {
        float dot = 0.0f;
        for (int c = 0; c < d; ++c) dot += Q[(head + i) * d + c] * K[(head + j) * d + c];
        row[j] = dot / sqrtf(d);
        top = fmaxf(top, row[j]);
    }
    for (int j = 0; j < N; ++j) total += row[j] = expf(row[j] - top);
    for (int c = 0; c < d; ++c) {
        float sum = 0.0f;
        for (int j = 0; j < N; ++j) sum += row[j] * V[(head + j) * d + c];
        output[(head + i) * d + c] = sum / total;
    }
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int H, int N,
                      int d) {
    float* scores;
    cudaMalloc(&scores, H * N * N * sizeof(float));
    attend<<<dim3((N + BLOCK - 1) / BLOCK, H), BLOCK>>>(Q, K, V, output, scores, N, d);
    cudaFree(scores);
}
