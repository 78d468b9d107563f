// This makes four passes of 8 bits instead of 32 passes of one bit, and scans only each tile's
// counts. A warp goes through its tile in order, 32 keys at a time, which keeps the pass stable.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int DIGITS = 256;
constexpr int WARPS = BLOCK / 32;
constexpr int ROUNDS = 8;
constexpr int TILE = BLOCK * ROUNDS;
static_assert(BLOCK == DIGITS, "each thread looks after one digit");

// An inclusive scan within each block, which also notes the block's total.
__global__ void scan_blocks(int* values, int* totals, int count) {
    __shared__ int sums[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    int sum = sums[t] = i < count ? values[i] : 0;
    for (int reach = 1; reach < BLOCK; reach *= 2) {
        __syncthreads();
        if (t >= reach) sum += sums[t - reach];
        __syncthreads();
        sums[t] = sum;
    }
    if (i < count) values[i] = sum;
    if (t == BLOCK - 1) totals[blockIdx.x] = sum;
}

__global__ void add_totals(int* values, const int* totals, int count) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (blockIdx.x > 0 && i < count) values[i] += totals[blockIdx.x - 1];
}

// An inclusive scan in place. `spare` has room for `count` integers.
void scan(int* values, int* spare, int count) {
    int blocks = (count + BLOCK - 1) / BLOCK;
    scan_blocks<<<blocks, BLOCK>>>(values, spare, count);
    if (blocks == 1) return;
    scan(spare, spare + blocks, blocks);
    add_totals<<<blocks, BLOCK>>>(values, spare, count);
}

__global__ void count_digits(const unsigned* keys, int* counts, int N, int shift) {
    __shared__ int tally[DIGITS];
    tally[threadIdx.x] = 0;
    __syncthreads();
#pragma unroll
    for (int r = 0; r < ROUNDS; ++r) {
        int i = blockIdx.x * TILE + r * BLOCK + threadIdx.x;
        if (i < N) atomicAdd(&tally[keys[i] >> shift & 255], 1);
    }
    __syncthreads();
    counts[threadIdx.x * gridDim.x + blockIdx.x] = tally[threadIdx.x];
}

// The lanes that hold a key with the same digit as this lane's.
__device__ unsigned peers_of(int digit, bool present) {
    unsigned peers = __ballot_sync(~0u, present);
#pragma unroll
    for (int bit = 0; bit < 8; ++bit) {
        unsigned set = __ballot_sync(~0u, digit >> bit & 1);
        peers &= digit >> bit & 1 ? set : ~set;
    }
    return peers;
}

__global__ void scatter(const unsigned* from, const int* ends, unsigned* to, int N, int shift) {
    __shared__ int places[WARPS][DIGITS];
    int t = threadIdx.x, warp = t / 32, lane = t % 32;
    int first = blockIdx.x * TILE + warp * 32 * ROUNDS + lane;
    unsigned keys[ROUNDS];
    int ranks[ROUNDS];  // among this warp's keys of the same digit
#pragma unroll
    for (int r = 0; r < ROUNDS; ++r) keys[r] = first + 32 * r < N ? from[first + 32 * r] : 0;
    for (int w = 0; w < WARPS; ++w) places[w][t] = 0;
    __syncthreads();
#pragma unroll
    for (int r = 0; r < ROUNDS; ++r) {
        int digit = keys[r] >> shift & 255;
        unsigned peers = peers_of(digit, first + 32 * r < N);
        ranks[r] = places[warp][digit] + __popc(peers & ((1u << lane) - 1));
        __syncwarp();
        if (peers >> lane == 1) places[warp][digit] = ranks[r] + 1;  // the last of the peers
        __syncwarp();
    }
    __syncthreads();

    // Turn each warp's count into where its keys start, going back from the tile's end.
    int place = ends[t * gridDim.x + blockIdx.x];
    for (int w = WARPS - 1; w >= 0; --w) {
        place -= places[w][t];
        places[w][t] = place;
    }
    __syncthreads();
#pragma unroll
    for (int r = 0; r < ROUNDS; ++r) {
        if (first + 32 * r < N) to[places[warp][keys[r] >> shift & 255] + ranks[r]] = keys[r];
    }
}

extern "C" void solve(const unsigned int* input, unsigned int* output, int N) {
    int tiles = (N + TILE - 1) / TILE, entries = tiles * DIGITS;
    unsigned* scratch;
    int* counts;
    cudaMalloc(&scratch, N * sizeof(unsigned));
    cudaMalloc(&counts, 2 * entries * sizeof(int));
    const unsigned* from = input;
    for (int pass = 0; pass < 4; ++pass) {
        unsigned* to = pass % 2 ? output : scratch;
        count_digits<<<tiles, BLOCK>>>(from, counts, N, 8 * pass);
        scan(counts, counts + entries, entries);
        scatter<<<tiles, BLOCK>>>(from, counts, to, N, 8 * pass);
        from = to;
    }
    cudaFree(scratch);
    cudaFree(counts);
}
