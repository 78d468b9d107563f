// There are two changes from the baseline. Each thread combines many elements in a register before
// the block's tree, so there are far fewer trees. And the kernel for the sum computes the
// exponentials itself, because computing them twice is cheaper than storing and reloading them.
// That makes four passes over the data instead of six.
#include <cuda_runtime.h>
#include <float.h>

constexpr int BLOCK = 256;
constexpr int MAX_BLOCKS = 1024;

struct Max {
    __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

struct Sum {
    __device__ float operator()(float a, float b) const { return a + b; }
};

// Combines one value from each thread, and gives every thread the result.
template <typename Op>
__device__ float across_block(float mine, Op combine) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    partial[t] = mine;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] = combine(partial[t], partial[t + half]);
        __syncthreads();
    }
    return partial[0];
}

__global__ void find_max(const float* values, float* results, int count) {
    float mine = -FLT_MAX;
    for (int i = blockIdx.x * BLOCK + threadIdx.x; i < count; i += gridDim.x * BLOCK)
        mine = fmaxf(mine, values[i]);
    mine = across_block(mine, Max());
    if (threadIdx.x == 0) results[blockIdx.x] = mine;
}

__global__ void sum_exponentials(const float* input, const float* maximum, float* sums, int N) {
    float shift = *maximum, mine = 0.0f;
    for (int i = blockIdx.x * BLOCK + threadIdx.x; i < N; i += gridDim.x * BLOCK)
        mine += expf(input[i] - shift);
    mine = across_block(mine, Sum());
    if (threadIdx.x == 0) sums[blockIdx.x] = mine;
}

__global__ void add_sums(const float* sums, float* total, int count) {
    float mine = 0.0f;
    for (int i = threadIdx.x; i < count; i += BLOCK) mine += sums[i];
    mine = across_block(mine, Sum());
    if (threadIdx.x == 0) *total = mine;
}

__global__ void normalize(const float* input, float* output, const float* maximum,
                          const float* total, int N) {
    float shift = *maximum, scale = 1.0f / *total;
    for (int i = blockIdx.x * BLOCK + threadIdx.x; i < N; i += gridDim.x * BLOCK)
        output[i] = expf(input[i] - shift) * scale;
}

extern "C" void solve(const float* input, float* output, int N) {
    int blocks = min((N + 8 * BLOCK - 1) / (8 * BLOCK), MAX_BLOCKS);
    float* partials;
    cudaMalloc(&partials, (blocks + 2) * sizeof(float));
    float* maximum = partials + blocks;
    float* total = maximum + 1;
    find_max<<<blocks, BLOCK>>>(input, partials, N);
    find_max<<<1, BLOCK>>>(partials, maximum, blocks);
    sum_exponentials<<<blocks, BLOCK>>>(input, maximum, partials, N);
    add_sums<<<1, BLOCK>>>(partials, total, blocks);
    normalize<<<blocks, BLOCK>>>(input, output, maximum, total, N);
    cudaFree(partials);
}
