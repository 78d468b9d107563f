// A block keeps one query's scores in shared memory. With ATOMICS, each key adds to the output.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int ATOMICS = 0;

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int N,
                       int d) {
    extern __shared__ float weights[];
    __shared__ float total, sums[128];
    int t = threadIdx.x;
    Q += blockIdx.x * d;
    if (t == 0) total = 0.0f;
    if (t < d) sums[t] = 0.0f;
    __syncthreads();
    float mine = 0.0f;
    for (int j = t; j < N; j += BLOCK) {
        float score = 0.0f;
        for (int c = 0; c < d; ++c) score += Q[c] * K[j * d + c];
        mine += weights[j] = expf(score / sqrtf(d));
        for (int c = 0; ATOMICS && c < d; ++c) atomicAdd(&sums[c], weights[j] * V[j * d + c]);
    }
    atomicAdd(&total, mine);
    __syncthreads();
    for (int c = t; c < d; c += BLOCK) {
        float sum = sums[c];
        for (int j = 0; !ATOMICS && j < N; ++j) sum += weights[j] * V[j * d + c];
        output[blockIdx.x * d + c] = sum / total;
    }
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int N,
                      int d) {
    attend<<<M, BLOCK, N * sizeof(float)>>>(Q, K, V, output, N, d);
}
