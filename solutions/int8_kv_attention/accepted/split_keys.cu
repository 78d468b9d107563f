// A block for each slice of a head's tokens, so that every multiprocessor has work.
#include <cuda_runtime.h>
#include <float.h>
#include <math.h>
#include <stdint.h>

constexpr int ROW_THREADS = 128;
constexpr int SLICE = 512;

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
// Returns the log of the sum of exp(score).
__device__ float softmax(float* row, int count) {
    float top = -FLT_MAX, total = 0.0f;
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) top = fmaxf(top, row[j]);
    top = across_block(top, [](float a, float b) { return fmaxf(a, b); });
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) total += expf(row[j] - top);
    total = block_sum(total);
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) row[j] = expf(row[j] - top) / total;
    __syncthreads();
    return top + logf(total);
}

__global__ void attend_slice(const float* Q, const int8_t* K, const int8_t* V, const float* k_scale,
                             const float* v_scale, float* averages, float* log_totals, int seq_len,
                             int d) {
    __shared__ float weights[SLICE];
    int head = blockIdx.y, slice = head * gridDim.x + blockIdx.x;
    int first = blockIdx.x * SLICE, count = min(SLICE, seq_len - first),
        row = head * seq_len + first;
    for (int t = threadIdx.x; t < count; t += ROW_THREADS) {
        float dot = 0.0f;
        for (int c = 0; c < d; ++c) dot += Q[head * d + c] * K[(row + t) * d + c];
        weights[t] = dot * k_scale[row + t] / sqrtf(d);
    }
    float log_total = softmax(weights, count);
    if (threadIdx.x == 0) log_totals[slice] = log_total;
    for (int c = threadIdx.x; c < d; c += ROW_THREADS) {
        float sum = 0.0f;
        for (int t = 0; t < count; ++t) sum += weights[t] * v_scale[row + t] * V[(row + t) * d + c];
        averages[slice * d + c] = sum;
    }
}

// A block for each head. A slice's share of the head's weight is the softmax of the log totals.
__global__ void merge_slices(const float* averages, const float* log_totals, float* output,
                             int slices, int width) {
    extern __shared__ float shares[];
    int head = blockIdx.x;
    for (int s = threadIdx.x; s < slices; s += ROW_THREADS)
        shares[s] = log_totals[head * slices + s];
    softmax(shares, slices);
    for (int c = threadIdx.x; c < width; c += ROW_THREADS) {
        float sum = 0.0f;
#pragma unroll 16
        for (int s = 0; s < slices; ++s)
            sum += shares[s] * averages[(head * slices + s) * width + c];
        output[head * width + c] = sum;
    }
}

extern "C" void solve(const float* Q, const int8_t* K_int8, const int8_t* V_int8,
                      const float* k_scale, const float* v_scale, float* output, int num_heads,
                      int seq_len, int head_dim) {
    int slices = (seq_len + SLICE - 1) / SLICE;
    float* averages;
    cudaMalloc(&averages, num_heads * slices * (head_dim + 1) * sizeof(float));
    float* log_totals = averages + num_heads * slices * head_dim;
    attend_slice<<<dim3(slices, num_heads), ROW_THREADS>>>(Q, K_int8, V_int8, k_scale, v_scale,
                                                           averages, log_totals, seq_len, head_dim);
    merge_slices<<<num_heads, ROW_THREADS, slices * sizeof(float)>>>(averages, log_totals, output,
                                                                     slices, head_dim);
    cudaFree(averages);
}
