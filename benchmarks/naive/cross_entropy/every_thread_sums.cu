// A thread for each logit sums its whole row, and the label's thread adds the loss.
#include <cuda_runtime.h>

__global__ void add_loss(const float* logits, const int* labels, float* loss, int N, int C) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at >= N * C) return;
    float sum = 0;
    for (int c = 0; c < C; ++c) sum += expf(logits[at / C * C + c]);
    if (at % C == labels[at / C]) atomicAdd(loss, (logf(sum) - logits[at]) / N);
}

extern "C" void solve(const float* logits, const int* labels, float* loss, int N, int C) {
    add_loss<<<(N * C + 255) / 256, 256>>>(logits, labels, loss, N, C);
}
