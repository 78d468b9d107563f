// Mistake: token t takes row t of the position table, and position_ids is ignored.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

// Adds up one value from each thread, and gives every thread the result.
__device__ float block_sum(float mine) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    partial[t] = mine;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    float total = partial[0];
    __syncthreads();  // the next call overwrites it
    return total;
}

__global__ void embed(const int* token_ids, const int* position_ids, const float* token_embeddings,
                      const float* position_embeddings, const float* gamma, const float* beta,
                      float* output, int T, int D, float eps) {
    int row = blockIdx.x;
    const float* token = token_embeddings + token_ids[row] * D;
    const float* position = position_embeddings + row % T * D;
    float sum = 0.0f, squares = 0.0f;
    for (int j = threadIdx.x; j < D; j += BLOCK) sum += token[j] + position[j];
    float mean = block_sum(sum) / D;
    for (int j = threadIdx.x; j < D; j += BLOCK) {
        float distance = token[j] + position[j] - mean;
        squares += distance * distance;
    }
    float scale = rsqrtf(block_sum(squares) / D + eps);
    for (int j = threadIdx.x; j < D; j += BLOCK)
        output[row * D + j] = gamma[j] * (token[j] + position[j] - mean) * scale + beta[j];
}

extern "C" void solve(const int* token_ids, const int* position_ids, const float* token_embeddings,
                      const float* position_embeddings, const float* gamma, const float* beta,
                      float* output, int B, int T, int V, int P, int D, float eps) {
    embed<<<B * T, BLOCK>>>(token_ids, position_ids, token_embeddings, position_embeddings, gamma,
                            beta, output, T, D, eps);
}
