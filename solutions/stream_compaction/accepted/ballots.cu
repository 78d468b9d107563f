// A warp takes a tile of 512 elements. It counts the kept ones, the counts are scanned, and it
// reads the tile again to write them. One vote tells each lane how many lower lanes keep their
// element. So the scan handles one number per tile, instead of the baseline's 512.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int ROUNDS = 16;
constexpr int TILE = 32 * ROUNDS;

// The sum of `mine` over this thread and those before it.
__device__ int count_block(int mine) {
    __shared__ int counts[BLOCK];
    int t = threadIdx.x;
    for (int reach = 1; reach < BLOCK; reach *= 2) {
        counts[t] = mine;
        __syncthreads();
        if (t >= reach) mine += counts[t - reach];
        __syncthreads();
    }
    return mine;
}

__global__ void scan_blocks(int* counts, int* totals, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    int sum = count_block(i < N ? counts[i] : 0);
    if (i < N) counts[i] = sum;
    if (threadIdx.x == BLOCK - 1) totals[blockIdx.x] = sum;
}

__global__ void add_earlier_blocks(int* counts, const int* totals, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (blockIdx.x > 0 && i < N) counts[i] += totals[blockIdx.x - 1];
}

// An inclusive prefix sum, in place.
void scan(int* counts, int N) {
    int blocks = (N + BLOCK - 1) / BLOCK;
    int* totals;
    cudaMalloc(&totals, blocks * sizeof(int));
    scan_blocks<<<blocks, BLOCK>>>(counts, totals, N);
    if (blocks > 1) {
        scan(totals, blocks);
        add_earlier_blocks<<<blocks, BLOCK>>>(counts, totals, N);
    }
    cudaFree(totals);
}

// All the loads come before the first vote, so that they are in progress together.
__device__ void load_tile(const float* A, int tile, int N, float (&held)[ROUNDS]) {
#pragma unroll
    for (int r = 0; r < ROUNDS; ++r) {
        int i = tile * TILE + r * 32 + threadIdx.x % 32;
        held[r] = i < N ? A[i] : 0.0f;
    }
}

__global__ void count_tiles(const float* A, int* counts, int N) {
    int tile = (blockIdx.x * BLOCK + threadIdx.x) / 32;
    if (tile * TILE >= N) return;
    float held[ROUNDS];
    load_tile(A, tile, N, held);
    int count = 0;
#pragma unroll
    for (int r = 0; r < ROUNDS; ++r) count += __popc(__ballot_sync(0xffffffff, held[r] > 0.0f));
    if (threadIdx.x % 32 == 0) counts[tile] = count;
}

__global__ void place_tiles(const float* A, const int* counts, float* out, int N) {
    int tile = (blockIdx.x * BLOCK + threadIdx.x) / 32;
    if (tile * TILE >= N) return;
    float held[ROUNDS];
    load_tile(A, tile, N, held);
    int next = tile > 0 ? counts[tile - 1] : 0;
    unsigned below = (1u << threadIdx.x % 32) - 1;
#pragma unroll
    for (int r = 0; r < ROUNDS; ++r) {
        unsigned kept = __ballot_sync(0xffffffff, held[r] > 0.0f);
        if (held[r] > 0.0f) out[next + __popc(kept & below)] = held[r];
        next += __popc(kept);
    }
}

extern "C" void solve(const float* A, int N, float* out) {
    int tiles = (N + TILE - 1) / TILE, blocks = (tiles * 32 + BLOCK - 1) / BLOCK;
    int* counts;
    cudaMalloc(&counts, tiles * sizeof(int));
    count_tiles<<<blocks, BLOCK>>>(A, counts, N);
    scan(counts, tiles);
    place_tiles<<<blocks, BLOCK>>>(A, counts, out, N);
    cudaFree(counts);
}
