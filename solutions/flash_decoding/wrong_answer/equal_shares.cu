// Mistake: the merge takes the plain mean of the slices, although their totals differ.
#include <cuda_runtime.h>
#include <float.h>
#include <math.h>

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

__device__ float dot(const float* a, const float* b, int count) {
    float sum = 0.0f;
    for (int c = 0; c < count; ++c) sum += a[c] * b[c];
    return sum;
}

__global__ void attend_slice(const float* Q, const float* K, const float* V, float* averages,
                             float* log_totals, int N, int d) {
    __shared__ float weights[SLICE];
    int head = blockIdx.y, slice = head * gridDim.x + blockIdx.x, c = threadIdx.x;
    int first = blockIdx.x * SLICE, count = min(SLICE, N - first), row = head * N + first;
    for (int j = threadIdx.x; j < count; j += ROW_THREADS)
        weights[j] = dot(Q + head * d, K + (row + j) * d, d) / sqrtf(d);
    float log_total = softmax(weights, count);
    if (c == 0) log_totals[slice] = log_total;
    if (c >= d) return;
    float sum = 0.0f;
    for (int j = 0; j < count; ++j) sum += weights[j] * V[(row + j) * d + c];
    averages[slice * d + c] = sum;
}

// A block for each head.
__global__ void merge_slices(const float* averages, const float* log_totals, float* output,
                             int slices, int width) {
    extern __shared__ float shares[];
    int head = blockIdx.x;
    for (int s = threadIdx.x; s < slices; s += ROW_THREADS) shares[s] = 1.0f / slices;
    __syncthreads();
    for (int c = threadIdx.x; c < width; c += ROW_THREADS) {
        float sum = 0.0f;
#pragma unroll 16
        for (int s = 0; s < slices; ++s)
            sum += shares[s] * averages[(head * slices + s) * width + c];
        output[head * width + c] = sum;
    }
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int H, int N,
                      int d) {
    int slices = (N + SLICE - 1) / SLICE;
    float* averages;
    cudaMalloc(&averages, H * slices * (d + 1) * sizeof(float));
    float* log_totals = averages + H * slices * d;
    attend_slice<<<dim3(slices, H), ROW_THREADS>>>(Q, K, V, averages, log_totals, N, d);
    merge_slices<<<H, ROW_THREADS, slices * sizeof(float)>>>(averages, log_totals, output, slices,
                                                             d);
    cudaFree(averages);
}
