// With one block the carry is just a variable, but one multiprocessor does all the work.
#include <cuda_runtime.h>

constexpr int BLOCK = 1024;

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
    __shared__ float leaving;
    float arriving = 0.0f;
    for (int first = 0; first < N; first += BLOCK) {
        int i = first + threadIdx.x;
        Stretch mine = element(values, flags, i, N);
        Stretch before = join({arriving, 0}, join_before(mine));
        if (i < N) output[i] = mine.starts ? 0.0f : before.sum;
        if (threadIdx.x == BLOCK - 1) leaving = join(before, mine).sum;
        __syncthreads();
        arriving = leaving;
    }
}

extern "C" void solve(const float* values, const int* flags, float* output, int N) {
    scan<<<1, BLOCK>>>(values, flags, output, N);
}
