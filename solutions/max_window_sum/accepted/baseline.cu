// Each thread adds up one window. Neighbouring threads repeat almost all of each other's work.
#include <cuda_runtime.h>

#include <climits>

constexpr int BLOCK = 256;

__global__ void start_lowest(int* output) { *output = INT_MIN; }

__global__ void best_window(const int* input, int* output, int windows, int window_size) {
    __shared__ int best[BLOCK];
    int t = threadIdx.x;
    int first = blockIdx.x * BLOCK + t;
    int sum = INT_MIN;
    if (first < windows) {
        sum = 0;
        for (int i = 0; i < window_size; ++i) sum += input[first + i];
    }
    best[t] = sum;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) best[t] = max(best[t], best[t + half]);
        __syncthreads();
    }
    if (t == 0) atomicMax(output, best[0]);
}

extern "C" void solve(const int* input, int* output, int N, int window_size) {
    int windows = N - window_size + 1;
    start_lowest<<<1, 1>>>(output);
    best_window<<<(windows + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, windows, window_size);
}
