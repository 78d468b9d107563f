// Wrong for a positive input below FLT_MIN, such as 1e-40: FLT_MIN is the smallest normal float,
// not the smallest positive one, so that input is dropped.
#include <cuda_runtime.h>

#include <cfloat>

constexpr int BLOCK = 256, RUN = 64;

__device__ bool is_positive(float x) { return x >= FLT_MIN; }

// Each thread owns RUN consecutive elements.
__global__ void count_runs(const float* A, int N, int* counts, int runs) {
    int run = blockIdx.x * BLOCK + threadIdx.x, kept = 0;
    if (run >= runs) return;
    for (int i = run * RUN; i < min(N, (run + 1) * RUN); ++i) kept += is_positive(A[i]);
    counts[run] = kept;
}

__global__ void scan_step(const int* from, int* to, int runs, int distance) {
    int run = blockIdx.x * BLOCK + threadIdx.x;
    if (run < runs) to[run] = from[run] + (run >= distance ? from[run - distance] : 0);
}

__global__ void copy_runs(const float* A, int N, const int* ends, int runs, float* out) {
    int run = blockIdx.x * BLOCK + threadIdx.x;
    if (run >= runs) return;
    int place = run ? ends[run - 1] : 0;
    for (int i = run * RUN; i < min(N, (run + 1) * RUN); ++i)
        if (is_positive(A[i])) out[place++] = A[i];
}

extern "C" void solve(const float* A, int N, float* out) {
    int runs = (N + RUN - 1) / RUN, blocks = (runs + BLOCK - 1) / BLOCK, now = 0;
    int* counts;
    cudaMalloc(&counts, 2 * runs * sizeof(int));
    count_runs<<<blocks, BLOCK>>>(A, N, counts, runs);
    for (int distance = 1; distance < runs; distance *= 2, now = runs - now)
        scan_step<<<blocks, BLOCK>>>(counts + now, counts + runs - now, runs, distance);
    copy_runs<<<blocks, BLOCK>>>(A, N, counts + now, runs, out);
    cudaFree(counts);
}
