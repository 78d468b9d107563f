// Online softmax finds the maximum and the sum in the same pass. To change a sum to a larger
// maximum, multiply it by exp(old - new). So partial results can be merged in any order. That
// leaves three passes over the data (read, read, write), all with 16-byte accesses.
#include <cuda_runtime.h>
#include <float.h>

constexpr int BLOCK = 256;
constexpr int QUADS = 8;  // float4 loads for each thread while summarising
constexpr int SPAN = 4 * QUADS * BLOCK;

// Describes some elements x: their maximum, and the sum of exp(x - maximum).
struct Summary {
    float max, sum;
};

// -FLT_MAX, not -INFINITY: merging two empty summaries would give exp(-inf + inf), a NaN.
__device__ Summary empty() { return {-FLT_MAX, 0.0f}; }

__device__ Summary merge(Summary a, Summary b) {
    float max = fmaxf(a.max, b.max);
    return {max, a.sum * __expf(a.max - max) + b.sum * __expf(b.max - max)};
}

__device__ Summary across_warp(Summary mine) {
    for (int offset = 16; offset > 0; offset /= 2) {
        mine = merge(mine, {__shfl_xor_sync(0xffffffff, mine.max, offset),
                            __shfl_xor_sync(0xffffffff, mine.sum, offset)});
    }
    return mine;
}

// Only thread 0 gets the result.
__device__ Summary across_block(Summary mine) {
    __shared__ Summary warps[BLOCK / 32];
    int t = threadIdx.x;
    mine = across_warp(mine);
    if (t % 32 == 0) warps[t / 32] = mine;
    __syncthreads();
    return t < 32 ? across_warp(t < BLOCK / 32 ? warps[t] : empty()) : mine;
}

__global__ void summarize(const float* __restrict__ input, Summary* summaries, int N) {
    int first = blockIdx.x * SPAN;
    Summary mine = empty();
    if (first + SPAN <= N) {
        // The thread's elements stay in registers, so each needs one exponential and no rescaling.
        float4 v[QUADS];
#pragma unroll
        for (int q = 0; q < QUADS; ++q) {
            v[q] = reinterpret_cast<const float4*>(input + first)[q * BLOCK + threadIdx.x];
            mine.max = fmaxf(mine.max, fmaxf(fmaxf(v[q].x, v[q].y), fmaxf(v[q].z, v[q].w)));
        }
#pragma unroll
        for (int q = 0; q < QUADS; ++q) {
            mine.sum += __expf(v[q].x - mine.max) + __expf(v[q].y - mine.max) +
                        __expf(v[q].z - mine.max) + __expf(v[q].w - mine.max);
        }
    } else {
        for (int i = first + threadIdx.x; i < N; i += BLOCK) mine = merge(mine, {input[i], 1.0f});
    }
    mine = across_block(mine);
    if (threadIdx.x == 0) summaries[blockIdx.x] = mine;
}

__global__ void merge_all(const Summary* summaries, Summary* whole, int count) {
    Summary mine = empty();
    for (int i = threadIdx.x; i < count; i += BLOCK) mine = merge(mine, summaries[i]);
    mine = across_block(mine);
    if (threadIdx.x == 0) *whole = mine;
}

__global__ void normalize(const float* __restrict__ input, float* __restrict__ output,
                          const Summary* whole, int N) {
    // Start from the end: what `summarize` read last is still in the L2 cache.
    int first = 4 * ((gridDim.x - 1 - blockIdx.x) * BLOCK + threadIdx.x);
    float max = whole->max, scale = 1.0f / whole->sum;
    if (first + 4 <= N) {
        float4 v = *reinterpret_cast<const float4*>(input + first);
        *reinterpret_cast<float4*>(output + first) =
            make_float4(expf(v.x - max) * scale, expf(v.y - max) * scale, expf(v.z - max) * scale,
                        expf(v.w - max) * scale);
    } else {
        for (int i = first; i < N; ++i) output[i] = expf(input[i] - max) * scale;
    }
}

extern "C" void solve(const float* input, float* output, int N) {
    int blocks = (N + SPAN - 1) / SPAN;
    Summary* summaries;
    cudaMalloc(&summaries, (blocks + 1) * sizeof(Summary));
    Summary* whole = summaries + blocks;
    summarize<<<blocks, BLOCK>>>(input, summaries, N);
    merge_all<<<1, BLOCK>>>(summaries, whole, blocks);
    normalize<<<(N + 4 * BLOCK - 1) / (4 * BLOCK), BLOCK>>>(input, output, whole, N);
    cudaFree(summaries);
}
