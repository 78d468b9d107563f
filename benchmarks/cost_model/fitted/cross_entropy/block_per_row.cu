// A tree in shared memory for each row.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void cross_entropy(const float* logits, const int* labels, float* loss, int N, int C) {
    __shared__ float partial[BLOCK];
    const float* row = logits + blockIdx.x * C;
    int t = threadIdx.x;
    float sum = 0.0f;
    for (int c = t; c < C; c += BLOCK) sum += expf(row[c]);
    partial[t] = sum;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(loss, (logf(partial[0]) - row[labels[blockIdx.x]]) / N);
}

extern "C" void solve(const float* logits, const int* labels, float* loss, int N, int C) {
    cross_entropy<<<N, BLOCK>>>(logits, labels, loss, N, C);
}
