// One block per row, and one kernel for each step of the formula: five passes over the matrix.
#include <cuda_runtime.h>
#include <float.h>

constexpr int BLOCK = 256;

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

__global__ void find_maxima(const float* input, float* maxima, int cols) {
    float top = -FLT_MAX;
    for (int j = threadIdx.x; j < cols; j += BLOCK) top = fmaxf(top, input[blockIdx.x * cols + j]);
    top = across_block(top, [](float a, float b) { return fmaxf(a, b); });
    if (threadIdx.x == 0) maxima[blockIdx.x] = top;
}

__global__ void exponentiate(const float* input, const float* maxima, float* output, float* sums,
                             int cols) {
    float top = maxima[blockIdx.x], sum = 0.0f;
    for (int j = threadIdx.x; j < cols; j += BLOCK) {
        float weight = expf(input[blockIdx.x * cols + j] - top);
        output[blockIdx.x * cols + j] = weight;
        sum += weight;
    }
    sum = across_block(sum, [](float a, float b) { return a + b; });
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__global__ void divide(float* output, const float* sums, int cols) {
    float sum = sums[blockIdx.x];
    for (int j = threadIdx.x; j < cols; j += BLOCK) output[blockIdx.x * cols + j] /= sum;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    float* maxima;
    cudaMalloc(&maxima, 2 * rows * sizeof(float));
    float* sums = maxima + rows;
    find_maxima<<<rows, BLOCK>>>(input, maxima, cols);
    exponentiate<<<rows, BLOCK>>>(input, maxima, output, sums, cols);
    divide<<<rows, BLOCK>>>(output, sums, cols);
    cudaFree(maxima);
}
