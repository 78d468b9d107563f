// The baseline searches global memory once per element. This searches it once per tile of C. A
// block copies its parts of A and B to shared memory. There, each thread searches once more and
// then merges RUN outputs. RUN is odd, which spreads the threads' accesses over the banks.
#include <cuda_runtime.h>
#include <math.h>

constexpr int BLOCK = 128;
constexpr int RUN = 11;
constexpr int TILE = BLOCK * RUN;

// How many of the first k outputs come from A. Among equal values, those of A go first.
__device__ int taken_from_a(const float* A, const float* B, int M, int N, int k) {
    int low = max(0, k - N), high = min(k, M);
    while (low < high) {
        int i = (low + high) / 2;
        if (A[i] <= B[k - 1 - i])
            low = i + 1;
        else
            high = i;
    }
    return low;
}

__global__ void find_cuts(const float* A, const float* B, int* cuts, int M, int N, int tiles) {
    int tile = blockIdx.x * BLOCK + threadIdx.x;
    if (tile <= tiles) cuts[tile] = taken_from_a(A, B, M, N, min(tile * TILE, M + N));
}

__global__ void merge_tiles(const float* A, const float* B, const int* cuts, float* C, int total) {
    __shared__ float pieces[TILE], merged[TILE];
    int first = blockIdx.x * TILE, count = min(TILE, total - first);
    int cut = cuts[blockIdx.x], m = cuts[blockIdx.x + 1] - cut;
    A += cut;
    B += first - cut;
#pragma unroll
    for (int r = 0; r < RUN; ++r) {
        int at = r * BLOCK + threadIdx.x;
        if (at < count) pieces[at] = *(at < m ? A + at : B + (at - m));
    }
    __syncthreads();

    int k = min(count, threadIdx.x * RUN);
    int i = taken_from_a(pieces, pieces + m, m, count - m, k), j = m + k - i;
    float a = i < m ? pieces[i] : INFINITY, b = j < count ? pieces[j] : INFINITY;
#pragma unroll
    for (int r = 0; r < RUN; ++r) {
        bool from_a = a <= b;
        merged[threadIdx.x * RUN + r] = from_a ? a : b;
        int next = from_a ? ++i : ++j;
        float value = next < (from_a ? m : count) ? pieces[next] : INFINITY;
        a = from_a ? value : a;
        b = from_a ? b : value;
    }
    __syncthreads();
#pragma unroll
    for (int r = 0; r < RUN; ++r) {
        int at = r * BLOCK + threadIdx.x;
        if (at < count) C[first + at] = merged[at];
    }
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
    int tiles = (M + N + TILE - 1) / TILE;
    int* cuts;
    cudaMalloc(&cuts, (tiles + 1) * sizeof(int));
    find_cuts<<<tiles / BLOCK + 1, BLOCK>>>(A, B, cuts, M, N, tiles);
    merge_tiles<<<tiles, BLOCK>>>(A, B, cuts, C, M + N);
    cudaFree(cuts);
}
