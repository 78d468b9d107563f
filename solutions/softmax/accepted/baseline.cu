// The formula, one step at a time: find the maximum, exponentiate, sum, divide. Subtracting the
// maximum changes nothing in the mathematics and keeps expf from overflowing.
#include <cuda_runtime.h>
#include <float.h>

constexpr int BLOCK = 256;

struct Max {
    static constexpr float identity = -FLT_MAX;
    __device__ static float combine(float a, float b) { return fmaxf(a, b); }
};

struct Sum {
    static constexpr float identity = 0.0f;
    __device__ static float combine(float a, float b) { return a + b; }
};

int blocks_for(int count) { return (count + BLOCK - 1) / BLOCK; }

// Each block reduces 256 values to one, as a tree in shared memory.
template <typename Op>
__global__ void reduce_blocks(const float* values, float* results, int count) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    partial[t] = i < count ? values[i] : Op::identity;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] = Op::combine(partial[t], partial[t + half]);
        __syncthreads();
    }
    if (t == 0) results[blockIdx.x] = partial[0];
}

// Blocks cannot wait for each other, but a launch waits for the previous one. So reduce again until
// one value is left. Returns where that value is in `scratch`.
template <typename Op>
const float* reduce(const float* values, float* scratch, int count) {
    do {
        reduce_blocks<Op><<<blocks_for(count), BLOCK>>>(values, scratch, count);
        count = blocks_for(count);
        values = scratch;
        scratch += count;
    } while (count > 1);
    return values;
}

__global__ void exponentiate(const float* input, float* output, const float* maximum, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) output[i] = expf(input[i] - *maximum);
}

__global__ void divide(float* output, const float* total, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) output[i] /= *total;
}

extern "C" void solve(const float* input, float* output, int N) {
    int blocks = blocks_for(N);
    float* scratch;
    cudaMalloc(&scratch, 2 * blocks * sizeof(float));  // room for every level of the reduction
    const float* maximum = reduce<Max>(input, scratch, N);
    exponentiate<<<blocks, BLOCK>>>(input, output, maximum, N);
    const float* total = reduce<Sum>(output, scratch, N);
    divide<<<blocks, BLOCK>>>(output, total, N);
    cudaFree(scratch);
}
