// The tokens are split over blocks. A group of lanes reads a whole row, with eight integers in each
// load, and unpacks them in registers. Each group keeps its own online softmax.
#include <cuda_runtime.h>
#include <float.h>
#include <math.h>
#include <stdint.h>

constexpr int ROW_THREADS = 128;
constexpr int BLOCK = 256;
constexpr int SLICE = 512;
constexpr int STEP = 4;  // tokens that a group loads before it waits for any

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

__device__ int2 load_eight(const int8_t* array, int at, bool exists) {
    return exists ? *reinterpret_cast<const int2*>(array + at) : int2{};
}

// The cast to int8_t restores the sign.
__device__ float unpack(int2 eight, int n) {
    return static_cast<int8_t>((n < 4 ? eight.x : eight.y) >> (n % 4 * 8));
}

template <int LANES>
__global__ void attend_slice(const float* Q, const int8_t* K, const int8_t* V, const float* k_scale,
                             const float* v_scale, float* averages, float* log_totals, int seq_len,
                             int d) {
    constexpr int GROUPS = BLOCK / LANES;
    __shared__ float tops[GROUPS], totals[GROUPS], sums[GROUPS][8 * LANES];
    int head = blockIdx.y, group = threadIdx.x / LANES, c = threadIdx.x % LANES * 8;
    int start = blockIdx.x * SLICE, end = min(start + SLICE, seq_len);
    float q[8], sum[8] = {}, top = -FLT_MAX, total = 0.0f;
    for (int n = 0; n < 8; ++n) q[n] = c < d ? Q[head * d + c + n] * rsqrtf(d) : 0.0f;
    // All the groups make the same number of steps, because the shuffles need whole warps.
    for (int first = start; first < end; first += GROUPS * STEP) {
        int2 k[STEP], v[STEP];
        float key_scale[STEP], value_scale[STEP], scores[STEP], old = top;
#pragma unroll
        for (int j = 0; j < STEP; ++j) {
            int row = head * seq_len + min(first + j * GROUPS + group, end - 1);
            k[j] = load_eight(K, row * d + c, c < d);
            v[j] = load_eight(V, row * d + c, c < d);
            key_scale[j] = k_scale[row];
            value_scale[j] = v_scale[row];
        }
#pragma unroll
        for (int j = 0; j < STEP; ++j) {
            float dot = 0.0f;
            for (int n = 0; n < 8; ++n) dot += q[n] * unpack(k[j], n);
            for (int reach = LANES / 2; reach > 0; reach /= 2)
                dot += __shfl_xor_sync(~0u, dot, reach);
            scores[j] = first + j * GROUPS + group < end ? dot * key_scale[j] : -INFINITY;
            top = fmaxf(top, scores[j]);
        }
        float shrink = __expf(old - top);
        total *= shrink;
        for (int n = 0; n < 8; ++n) sum[n] *= shrink;
#pragma unroll
        for (int j = 0; j < STEP; ++j) {
            float weight = __expf(scores[j] - top);
            total += weight;
            for (int n = 0; n < 8; ++n) sum[n] += weight * value_scale[j] * unpack(v[j], n);
        }
    }
    if (c == 0) {
        tops[group] = top;
        totals[group] = total;
    }
    for (int n = 0; n < 8; ++n) sums[group][c + n] = sum[n];
    __syncthreads();
    if (threadIdx.x >= d) return;

    // Rescale the sums to a common maximum. Those that saw no token have a total of 0.
    float largest = -FLT_MAX, all = 0.0f;
    for (int g = 0; g < GROUPS; ++g) largest = fmaxf(largest, tops[g]);
    float column = 0.0f;
    for (int g = 0; g < GROUPS; ++g) {
        float shrink = __expf(tops[g] - largest);
        all += shrink * totals[g];
        column += shrink * sums[g][threadIdx.x];
    }
    int slice = head * gridDim.x + blockIdx.x;
    averages[slice * d + threadIdx.x] = column / all;
    if (threadIdx.x == 0) log_totals[slice] = largest + logf(all);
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
    auto kernel = head_dim <= 128 ? attend_slice<16> : attend_slice<32>;
    kernel<<<dim3(slices, num_heads), BLOCK>>>(Q, K_int8, V_int8, k_scale, v_scale, averages,
                                               log_totals, seq_len, head_dim);
    merge_slices<<<num_heads, ROW_THREADS, slices * sizeof(float)>>>(averages, log_totals, output,
                                                                     slices, head_dim);
    cudaFree(averages);
}
