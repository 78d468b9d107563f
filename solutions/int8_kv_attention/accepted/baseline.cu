// A block for each head. The integers are converted as they are read, one at a time.
#include <cuda_runtime.h>
#include <float.h>
#include <math.h>
#include <stdint.h>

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

__global__ void attend(const float* Q, const int8_t* K, const int8_t* V, const float* k_scale,
                       const float* v_scale, float* scores, float* output, int seq_len, int d) {
    int head = blockIdx.x, row = head * seq_len;
    float* weights = scores + row;
    for (int t = threadIdx.x; t < seq_len; t += ROW_THREADS) {
        float dot = 0.0f;
        for (int c = 0; c < d; ++c) dot += Q[head * d + c] * K[(row + t) * d + c];
        weights[t] = dot * k_scale[row + t] / sqrtf(d);
    }
    softmax(weights, seq_len);
    for (int c = threadIdx.x; c < d; c += ROW_THREADS) {
        float sum = 0.0f;
        for (int t = 0; t < seq_len; ++t)
            sum += weights[t] * v_scale[row + t] * V[(row + t) * d + c];
        output[head * d + c] = sum;
    }
}

extern "C" void solve(const float* Q, const int8_t* K_int8, const int8_t* V_int8,
                      const float* k_scale, const float* v_scale, float* output, int num_heads,
                      int seq_len, int head_dim) {
    float* scores;
    cudaMalloc(&scores, num_heads * seq_len * sizeof(float));
    attend<<<num_heads, ROW_THREADS>>>(Q, K_int8, V_int8, k_scale, v_scale, scores, output, seq_len,
                                       head_dim);
    cudaFree(scores);
}
