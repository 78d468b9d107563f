// Softmax in MUSA. It uses no warp intrinsics, because MUSA GPUs differ in warp size. Each block
// reports its own maximum, and its sum relative to that maximum. One more block combines them.
#include <float.h>
#include <musa_runtime.h>

constexpr int BLOCK = 256;
constexpr int SPAN = 4 * BLOCK;  // elements for each block

// Combines one value from each thread, and gives every thread the result.
template <bool IS_MAX>
__device__ float across_block(float mine) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    partial[t] = mine;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half)
            partial[t] =
                IS_MAX ? fmaxf(partial[t], partial[t + half]) : partial[t] + partial[t + half];
        __syncthreads();
    }
    return partial[0];
}

// A summary holds a maximum in x, and the sum of exp(element - maximum) in y.
__global__ void summarize(const float* input, float2* summaries, int N) {
    int first = blockIdx.x * SPAN + threadIdx.x;
    int end = min(N, (int)(blockIdx.x + 1) * SPAN);
    float top = -FLT_MAX, sum = 0.0f;
    for (int i = first; i < end; i += BLOCK) top = fmaxf(top, input[i]);
    top = across_block<true>(top);
    for (int i = first; i < end; i += BLOCK) sum += expf(input[i] - top);
    sum = across_block<false>(sum);
    if (threadIdx.x == 0) summaries[blockIdx.x] = make_float2(top, sum);
}

__global__ void merge(const float2* summaries, float2* whole, int count) {
    float top = -FLT_MAX, sum = 0.0f;
    for (int i = threadIdx.x; i < count; i += BLOCK) top = fmaxf(top, summaries[i].x);
    top = across_block<true>(top);
    for (int i = threadIdx.x; i < count; i += BLOCK)
        sum += summaries[i].y * expf(summaries[i].x - top);
    sum = across_block<false>(sum);
    if (threadIdx.x == 0) *whole = make_float2(top, sum);
}

__global__ void normalize(const float* input, float* output, const float2* whole, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) output[i] = expf(input[i] - whole->x) / whole->y;
}

extern "C" void solve(const float* input, float* output, int N) {
    int blocks = (N + SPAN - 1) / SPAN;
    float2* summaries;
    musaMalloc((void**)&summaries, (blocks + 1) * sizeof(float2));
    summarize<<<blocks, BLOCK>>>(input, summaries, N);
    merge<<<1, BLOCK>>>(summaries, summaries + blocks, blocks);
    normalize<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, summaries + blocks, N);
    musaDeviceSynchronize();
    musaFree(summaries);
}
