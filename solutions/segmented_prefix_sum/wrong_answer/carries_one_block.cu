// Mistake: a block takes its carry only from the previous block. If a segment covers that whole
// block, it began even earlier, and its earlier part is lost.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

// Describes a range of elements: whether a segment starts in it, and the sum since the last start.
// If no segment starts in it, the sum covers the whole range.
struct Stretch {
    float sum;
    int starts;
};

__device__ Stretch join(Stretch left, Stretch right) {
    return {right.starts ? right.sum : left.sum + right.sum, left.starts | right.starts};
}

// Combines `mine` over the threads before this one.
__device__ Stretch join_before(Stretch mine) {
    __shared__ Stretch slots[BLOCK];
    int t = threadIdx.x;
    slots[t] = mine;
    __syncthreads();
    for (int reach = 1; reach < BLOCK; reach *= 2) {
        if (t >= reach) mine = join(slots[t - reach], mine);
        __syncthreads();
        slots[t] = mine;
        __syncthreads();
    }
    return t > 0 ? slots[t - 1] : Stretch{0.0f, 0};
}

__device__ Stretch element(const float* values, const int* flags, int i, int N) {
    return i < N ? Stretch{values[i], flags[i]} : Stretch{0.0f, 0};
}

__global__ void scan(const float* values, const int* flags, float* output, int N) {
    int first = blockIdx.x * BLOCK, i = first + threadIdx.x;
    __shared__ float carry;
    if (threadIdx.x == 0) {
        float sum = 0.0f;
        for (int j = max(0, first - BLOCK); j < first; ++j)
            sum = (flags[j] ? 0.0f : sum) + values[j];
        carry = sum;
    }
    Stretch mine = element(values, flags, i, N);
    Stretch before = join_before(mine);
    if (i < N) output[i] = mine.starts ? 0.0f : join({carry, 0}, before).sum;
}

extern "C" void solve(const float* values, const int* flags, float* output, int N) {
    scan<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(values, flags, output, N);
}
