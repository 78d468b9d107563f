// A window's sum is the difference of two prefix sums. So the work is a scan and one subtraction
// for each window, and it does not grow with the window's length.
#include <cuda_runtime.h>

#include <climits>

constexpr int BLOCK = 256;
constexpr int WARPS = BLOCK / 32;
constexpr int STEPS = 16;  // elements or windows for each thread
constexpr int SEGMENT = STEPS * 32;
constexpr int SPAN = STEPS * BLOCK;

__global__ void start_lowest(int* output) { *output = INT_MIN; }

// Each warp scans one segment. For i from 0 to count, before[i] gets the sum of the values that
// come before i in its segment.
__global__ void scan_segments(const int* values, int* before, int* totals, int count) {
    int segment = blockIdx.x * WARPS + threadIdx.x / 32, lane = threadIdx.x % 32;
    if (segment * SEGMENT > count) return;  // whole warps leave
    int first = segment * SEGMENT + lane;
    int mine[STEPS];  // loaded ahead of the scan, so that the loads are in progress at once
#pragma unroll
    for (int step = 0; step < STEPS; ++step)
        mine[step] = first + step * 32 < count ? values[first + step * 32] : 0;
    int carry = 0;
#pragma unroll
    for (int step = 0; step < STEPS; ++step) {
        int sum = mine[step];
        for (int offset = 1; offset < 32; offset *= 2) {
            int left = __shfl_up_sync(0xffffffff, sum, offset);
            if (lane >= offset) sum += left;
        }
        if (first + step * 32 <= count) before[first + step * 32] = carry + sum - mine[step];
        carry += __shfl_sync(0xffffffff, sum, 31);
    }
    if (lane == 0) totals[segment] = carry;
}

// Level 0 is the scan of the input, and each later level the scan of the totals of the one before.
// Three levels cover SEGMENT^3 = 2^27 elements.
struct Prefix {
    int* levels[3];
    __device__ int at(unsigned i) const {
        return levels[0][i] + levels[1][i / SEGMENT] + levels[2][i / SEGMENT / SEGMENT];
    }
};

__global__ void best_window(Prefix prefix, int* output, int windows, int window_size) {
    __shared__ int best[BLOCK];
    int t = threadIdx.x;
    int mine = INT_MIN;
#pragma unroll
    for (int step = 0; step < STEPS; ++step) {
        // A thread past the end repeats the last window, which does not change the maximum.
        int first = min(blockIdx.x * SPAN + step * BLOCK + t, windows - 1);
        mine = max(mine, prefix.at(first + window_size) - prefix.at(first));
    }
    best[t] = mine;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) best[t] = max(best[t], best[t + half]);
        __syncthreads();
    }
    if (t == 0) atomicMax(output, best[0]);
}

extern "C" void solve(const int* input, int* output, int N, int window_size) {
    Prefix prefix;
    int* totals[3];
    const int* values = input;
    for (int level = 0, count = N; level < 3; ++level) {
        int segments = count / SEGMENT + 1;
        cudaMalloc(&prefix.levels[level], (count + 1) * sizeof(int));
        cudaMalloc(&totals[level], segments * sizeof(int));
        int blocks = (segments + WARPS - 1) / WARPS;
        scan_segments<<<blocks, BLOCK>>>(values, prefix.levels[level], totals[level], count);
        values = totals[level];
        count = segments;
    }
    int windows = N - window_size + 1;
    start_lowest<<<1, 1>>>(output);
    best_window<<<(windows + SPAN - 1) / SPAN, BLOCK>>>(prefix, output, windows, window_size);
    for (int level = 0; level < 3; ++level) {
        cudaFree(prefix.levels[level]);
        cudaFree(totals[level]);
    }
}
