// Wrong when more than 16,777,216 elements are kept, as with N = 2^25 positive inputs: the running
// count is a float. It cannot hold an odd number above 2^24, so some tiles start at a wrong place.
// One input that is not positive makes the counts odd.
#include <cuda_runtime.h>

constexpr int BLOCK = 1024;

__global__ void count_kept(const float* A, int N, float* starts) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    int kept = __syncthreads_count(i < N && A[i] > 0);
    if (threadIdx.x == 0) starts[blockIdx.x] = kept;
}

__global__ void scan_counts(float* starts, int tiles) {
    float running = 0;
    for (int tile = 0; tile < tiles; ++tile) {
        float count = starts[tile];
        starts[tile] = running;
        running += count;
    }
}

__global__ void scatter(const float* A, int N, const float* starts, float* out) {
    __shared__ int in_warp[BLOCK / 32];
    int i = blockIdx.x * BLOCK + threadIdx.x, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    bool keep = i < N && A[i] > 0;
    unsigned votes = __ballot_sync(0xffffffff, keep);
    if (lane == 0) in_warp[warp] = __popc(votes);
    __syncthreads();
    int place = static_cast<int>(starts[blockIdx.x]) + __popc(votes & ((1u << lane) - 1));
    for (int w = 0; w < warp; ++w) place += in_warp[w];
    if (keep) out[place] = A[i];
}

extern "C" void solve(const float* A, int N, float* out) {
    int tiles = (N + BLOCK - 1) / BLOCK;
    float* starts;
    cudaMalloc(&starts, tiles * sizeof(float));
    count_kept<<<tiles, BLOCK>>>(A, N, starts);
    scan_counts<<<1, 1>>>(starts, tiles);
    scatter<<<tiles, BLOCK>>>(A, N, starts, out);
    cudaFree(starts);
}
