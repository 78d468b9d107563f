// One thread per row. The problem's limits keep expf finite. With larger logits, you would have to
// subtract the row's maximum first.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void cross_entropy(const float* logits, const int* labels, float* loss, int N, int C) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= N) return;
    const float* row = logits + i * C;
    float sum = 0.0f;
    for (int c = 0; c < C; ++c) sum += expf(row[c]);
    atomicAdd(loss, (logf(sum) - row[labels[i]]) / N);
}

extern "C" void solve(const float* logits, const int* labels, float* loss, int N, int C) {
    cross_entropy<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(logits, labels, loss, N, C);
}
