// Each block reduces its elements to one (sum, starts) pair. A scan of those pairs gives the sum
// that each block starts from. Each block then scans its own elements from that sum.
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

__global__ void summarize(const float* values, const int* flags, float* sums, int* starts, int N) {
    Stretch mine = element(values, flags, blockIdx.x * BLOCK + threadIdx.x, N);
    Stretch all = join(join_before(mine), mine);
    if (threadIdx.x == BLOCK - 1) {
        sums[blockIdx.x] = all.sum;
        starts[blockIdx.x] = all.starts;
    }
}

// A flagged element gives 0. A block with a flag still needs the carry, up to its first flag.
__global__ void finish(const float* values, const int* flags, const float* arriving, float* output,
                       int N, bool of_elements) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    Stretch mine = element(values, flags, i, N);
    Stretch before = join({blockIdx.x > 0 ? arriving[blockIdx.x] : 0.0f, 0}, join_before(mine));
    if (i < N) output[i] = of_elements && mine.starts ? 0.0f : before.sum;
}

void scan(const float* values, const int* flags, float* output, int N, bool of_elements) {
    int blocks = (N + BLOCK - 1) / BLOCK;
    float* sums;
    int* starts;
    cudaMalloc(&sums, blocks * sizeof(float));
    cudaMalloc(&starts, blocks * sizeof(int));
    if (blocks > 1) {
        summarize<<<blocks, BLOCK>>>(values, flags, sums, starts, N);
        scan(sums, starts, sums, blocks, false);
    }
    finish<<<blocks, BLOCK>>>(values, flags, sums, output, N, of_elements);
    cudaFree(sums);
    cudaFree(starts);
}

extern "C" void solve(const float* values, const int* flags, float* output, int N) {
    scan(values, flags, output, N, true);
}
