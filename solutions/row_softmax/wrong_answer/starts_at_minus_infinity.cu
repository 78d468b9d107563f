// Mistake: in a row shorter than the warp, idle lanes keep a maximum of -INFINITY. When two of them
// merge, the rescaling takes expf(-inf + inf), and the NaN spreads to the whole row.
#include <cuda_runtime.h>
#include <math.h>

__device__ void merge(float& top, float& sum, float other_top, float other_sum) {
    float both = fmaxf(top, other_top);
    sum = sum * expf(top - both) + other_sum * expf(other_top - both);
    top = both;
}

__global__ void softmax_rows(const float* input, float* output, int cols) {
    input += blockIdx.x * cols;
    output += blockIdx.x * cols;
    float top = -INFINITY, sum = 0.0f;
    for (int j = threadIdx.x; j < cols; j += 32) merge(top, sum, input[j], 1.0f);
    for (int offset = 16; offset > 0; offset /= 2)
        merge(top, sum, __shfl_xor_sync(0xffffffff, top, offset),
              __shfl_xor_sync(0xffffffff, sum, offset));
    for (int j = threadIdx.x; j < cols; j += 32) output[j] = expf(input[j] - top) / sum;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    softmax_rows<<<rows, 32>>>(input, output, cols);
}
