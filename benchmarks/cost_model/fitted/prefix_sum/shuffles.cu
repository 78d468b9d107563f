// Each thread scans a short run, and shuffles scan the runs.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int EACH = 1;
constexpr int TILE = BLOCK * EACH;

__device__ float warp_scan(float mine) {
    for (int d = 1; d < 32; d *= 2)
        if (float other = __shfl_up_sync(~0u, mine, d); threadIdx.x % 32 >= d) mine += other;
    return mine;
}

__global__ void scan(const float* input, float* output, float* totals, int N) {
    __shared__ float warps[32];
    int t = threadIdx.x, first = blockIdx.x * TILE + t * EACH;
    float run[EACH], sum = 0.0f;
    for (int e = 0; e < EACH; ++e) run[e] = sum += first + e < N ? input[first + e] : 0.0f;
    float through = warp_scan(sum), before = __shfl_up_sync(~0u, through, 1) * (t % 32 > 0);
    if (t % 32 == 31) warps[t / 32] = through;
    __syncthreads();
    if (t < 32) warps[t] = warp_scan(t < BLOCK / 32 ? warps[t] : 0.0f);
    __syncthreads();
    before += t >= 32 ? warps[t / 32 - 1] : 0.0f;
    for (int e = 0; e < EACH; ++e)
        if (first + e < N) output[first + e] = before + run[e];
    if (t == 0) totals[blockIdx.x] = warps[31];
}

__global__ void add_earlier(float* output, const float* totals, int N) {
    int i = blockIdx.x * TILE + threadIdx.x;
    for (int at = i; blockIdx.x && at < min((blockIdx.x + 1) * TILE, N); at += BLOCK)
        output[at] += totals[blockIdx.x - 1];
}

extern "C" void solve(const float* input, float* output, int N) {
    int blocks = (N + TILE - 1) / TILE;
    float* totals;
    cudaMalloc(&totals, 2 * blocks * sizeof(float));
    scan<<<blocks, BLOCK>>>(input, output, totals, N);
    if (blocks > 1) {
        solve(totals, totals + blocks, blocks);
        add_earlier<<<blocks, BLOCK>>>(output, totals + blocks, N);
    }
    cudaFree(totals);
}
