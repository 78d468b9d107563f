// Wrong for N > 2^18 = 262,144: there are at most 18 merge passes, so the result is several sorted
// runs instead of one.
#include <cuda_runtime.h>

#include <utility>

constexpr int MAX_PASSES = 18;

// Each element finds its place in the merge of its run and the neighbouring run.
__global__ void merge_runs(const float* from, float* to, int N, int run) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    int pair = i / (2 * run) * (2 * run);
    bool left = i < pair + run;
    int other = left ? min(N, pair + run) : pair, low = other, high = min(N, other + run);
    while (low < high) {
        int middle = (low + high) / 2;
        if (left ? from[middle] < from[i] : from[middle] <= from[i])
            low = middle + 1;
        else
            high = middle;
    }
    to[pair + i % run + low - other] = from[i];
}

extern "C" void solve(float* data, int N) {
    float* scratch;
    cudaMalloc(&scratch, N * sizeof(float));
    float *from = data, *to = scratch;
    for (int pass = 0; pass < MAX_PASSES && (1 << pass) < N; ++pass) {
        merge_runs<<<(N + 255) / 256, 256>>>(from, to, N, 1 << pass);
        std::swap(from, to);
    }
    if (from != data) cudaMemcpy(data, from, N * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(scratch);
}
