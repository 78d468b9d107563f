// A block for each query of each head. Its scores stay in shared memory.
#include <cuda_runtime.h>
#include <float.h>
#include <math.h>

constexpr int ROW_THREADS = 128;

// Combines one value from each thread, and gives every thread the result.
template <typename Op>
__device__ float across_block(float mine, Op combine) {
    __shared__ float partial[ROW_THREADS];
    int t = threadIdx.x;
    partial[t] = mine;
    __syncthreads();
    for (int half = ROW_THREADS / 2; half > 0; half /= 2) {
        if (t < half) partial[t] = combine(partial[t], partial[t + half]);
        __syncthreads();
    }
    float result = partial[0];
    __syncthreads();
    return result;
}

__device__ float block_sum(float mine) {
    return across_block(mine, [](float a, float b) { return a + b; });
}

// The block turns `count` scores into weights. Thread t takes scores t, t + ROW_THREADS, and so on.
__device__ void softmax(float* row, int count) {
    float top = -FLT_MAX, total = 0.0f;
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) top = fmaxf(top, row[j]);
    top = across_block(top, [](float a, float b) { return fmaxf(a, b); });
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) total += expf(row[j] - top);
    total = block_sum(total);
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) row[j] = expf(row[j] - top) / total;
    __syncthreads();
}

__device__ float dot(const float* a, const float* b, int count) {
    float sum = 0.0f;
    for (int c = 0; c < count; ++c) sum += a[c] * b[c];
    return sum;
}

__global__ void attend(const float* Q, const float* K, const float* V, float* output,
                       int group_size, int seq_len, int head_dim) {
    extern __shared__ float weights[];
    int head = blockIdx.y, query = (head * seq_len + blockIdx.x) * head_dim;
    int kv_head = head / group_size;
    K += kv_head * seq_len * head_dim;
    V += kv_head * seq_len * head_dim;
    for (int j = threadIdx.x; j < seq_len; j += ROW_THREADS)
        weights[j] = dot(Q + query, K + j * head_dim, head_dim) / sqrtf(head_dim);
    softmax(weights, seq_len);
    for (int c = threadIdx.x; c < head_dim; c += ROW_THREADS) {
        float sum = 0.0f;
        for (int j = 0; j < seq_len; ++j) sum += weights[j] * V[j * head_dim + c];
        output[query + c] = sum;
    }
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output,
                      int num_q_heads, int num_kv_heads, int seq_len, int head_dim) {
    attend<<<dim3(seq_len, num_q_heads), ROW_THREADS, seq_len * sizeof(float)>>>(
        Q, K, V, output, num_q_heads / num_kv_heads, seq_len, head_dim);
}
