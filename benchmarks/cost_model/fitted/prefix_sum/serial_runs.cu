// A thread scans a run of its own, one element after another.
#include <cuda_runtime.h>

constexpr int BLOCK = 1;
constexpr int RUN = 2048;
constexpr int IN_PLACE = 1;

__global__ void scan_runs(const float* from, float* to, float* totals, int N) {
    const long long run = blockIdx.x * BLOCK + threadIdx.x;
    float sum = 0;
    for (long long i = run * RUN; i < (run + 1) * RUN; ++i) {
        if (i >= N) break;
        to[i] = sum += from[i];
    }
    if (totals && run * RUN < N) totals[run] = sum;
}

__global__ void add_earlier(float* data, const float* totals, int N) {
    const int i = blockIdx.x * 256 + threadIdx.x;
    if (i >= RUN && i < N) data[i] += totals[i / RUN - 1];
}

static void scan(const float* from, float* to, int N) {
    const int runs = (N + RUN - 1) / RUN;
    float* totals = nullptr;
    if (runs > 1) cudaMalloc(&totals, runs * sizeof(float));
    scan_runs<<<(runs + BLOCK - 1) / BLOCK, BLOCK>>>(from, to, totals, N);
    if (runs == 1) return;
    scan(totals, totals, runs);
    add_earlier<<<(N + 255) / 256, 256>>>(to, totals, N);
    cudaFree(totals);
}

extern "C" void solve(const float* input, float* output, int N) {
    if (IN_PLACE) cudaMemcpy(output, input, N * sizeof(float), cudaMemcpyDeviceToDevice);
    scan(IN_PLACE ? output : input, output, N);
}
