// A block for each query. It numbers the keys that it sees: first the sinks, and then the window.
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

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int d,
                       int num_sinks, int window_size) {
    extern __shared__ float weights[];
    int i = blockIdx.x, start = max(0, i - window_size + 1);
    int sinks = min(num_sinks, start);
    int count = sinks + i - start + 1;
    auto key = [=](int n) { return n < sinks ? n : start + n - sinks; };
    for (int n = threadIdx.x; n < count; n += ROW_THREADS)
        weights[n] = dot(Q + i * d, K + key(n) * d, d) / sqrtf(d);
    softmax(weights, count);
    for (int c = threadIdx.x; c < d; c += ROW_THREADS) {
        float sum = 0.0f;
        for (int n = 0; n < count; ++n) sum += weights[n] * V[key(n) * d + c];
        output[i * d + c] = sum;
    }
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int d,
                      int num_sinks, int window_size) {
    attend<<<M, ROW_THREADS, (num_sinks + window_size) * sizeof(float)>>>(Q, K, V, output, d,
                                                                          num_sinks, window_size);
}
