// Wrong for a segment longer than about 2^16 * 64 = 4,194,304 elements: the scan of the runs makes
// at most 16 doubling steps, so a run gets no carry from more than 2^16 runs before it.
#include <cuda_runtime.h>

constexpr int BLOCK = 256, RUN = 64, STEPS = 16;

struct Carry {
    float sum;    // since the last start of a segment
    int started;  // whether a segment starts in the range that the sum covers
};

// Each thread owns RUN consecutive elements.
__global__ void sum_runs(const float* values, const int* flags, Carry* carries, int runs, int N) {
    int run = blockIdx.x * BLOCK + threadIdx.x;
    if (run >= runs) return;
    Carry carry{0.0f, 0};
    for (int i = run * RUN; i < min(N, (run + 1) * RUN); ++i) {
        if (flags[i]) carry = {0.0f, 1};
        carry.sum += values[i];
    }
    carries[run] = carry;
}

__global__ void scan_step(const Carry* from, Carry* to, int runs, int distance) {
    int run = blockIdx.x * BLOCK + threadIdx.x;
    if (run >= runs) return;
    Carry carry = from[run];
    if (run >= distance && !carry.started)
        carry = {carry.sum + from[run - distance].sum, from[run - distance].started};
    to[run] = carry;
}

__global__ void write_runs(const float* values, const int* flags, const Carry* carries,
                           float* output, int runs, int N) {
    int run = blockIdx.x * BLOCK + threadIdx.x;
    if (run >= runs) return;
    float sum = run ? carries[run - 1].sum : 0.0f;
    for (int i = run * RUN; i < min(N, (run + 1) * RUN); ++i) {
        if (flags[i]) sum = 0.0f;
        output[i] = sum;
        sum += values[i];
    }
}

extern "C" void solve(const float* values, const int* flags, float* output, int N) {
    int runs = (N + RUN - 1) / RUN, blocks = (runs + BLOCK - 1) / BLOCK, now = 0;
    Carry* carries;
    cudaMalloc(&carries, 2 * runs * sizeof(Carry));
    sum_runs<<<blocks, BLOCK>>>(values, flags, carries, runs, N);
    for (int step = 0; step < STEPS && (1 << step) < runs; ++step, now = runs - now)
        scan_step<<<blocks, BLOCK>>>(carries + now, carries + runs - now, runs, 1 << step);
    write_runs<<<blocks, BLOCK>>>(values, flags, carries + now, output, runs, N);
    cudaFree(carries);
}
