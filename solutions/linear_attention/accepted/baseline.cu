// Features first, then a thread for each element of the state, and then one for each output.
#include <cuda_runtime.h>
#include <math.h>

constexpr int BLOCK = 256;

__global__ void find_features(const float* input, float* features, int count) {
    int at = blockIdx.x * BLOCK + threadIdx.x;
    if (at < count) features[at] = input[at] > 0.0f ? input[at] + 1.0f : expf(input[at]);
}

__global__ void find_state(const float* keys, const float* V, float* state, float* totals, int M,
                           int d) {
    int a = blockIdx.x, c = threadIdx.x;
    float sum = 0.0f, total = 0.0f;
    for (int j = 0; j < M; ++j) {
        sum += keys[j * d + a] * V[j * d + c];
        total += keys[j * d + a];
    }
    state[a * d + c] = sum;
    if (c == 0) totals[a] = total;
}

__global__ void apply_state(const float* queries, const float* state, const float* totals,
                            float* output, int d) {
    int i = blockIdx.x, c = threadIdx.x;
    float sum = 0.0f, total = 0.0f;
    for (int a = 0; a < d; ++a) {
        sum += queries[i * d + a] * state[a * d + c];
        total += queries[i * d + a] * totals[a];
    }
    output[i * d + c] = sum / total;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int d) {
    float* queries;
    cudaMalloc(&queries, (2 * M + d + 1) * d * sizeof(float));
    float *keys = queries + M * d, *state = keys + M * d, *totals = state + d * d;
    int blocks = (M * d + BLOCK - 1) / BLOCK;
    find_features<<<blocks, BLOCK>>>(Q, queries, M * d);
    find_features<<<blocks, BLOCK>>>(K, keys, M * d);
    find_state<<<d, d>>>(keys, V, state, totals, M, d);
    apply_state<<<M, d>>>(queries, state, totals, output, d);
    cudaFree(queries);
}
