// A pass reads each key once and writes it once. There are three steps:
//  - One kernel counts the digits of all four passes, since the totals do not depend on the order.
//  - A tile learns how many keys of each digit come before it by decoupled look-back.
//  - A tile is sorted in shared memory first, so that neighbouring threads write neighbouring keys.
#include <cuda_runtime.h>

#include <cuda/atomic>

constexpr int BLOCK = 256;
constexpr int ROUNDS = 24;          // keys for each thread
constexpr int RESIDENT_BLOCKS = 4;  // limits the registers, so that this many blocks fit at once
constexpr int WINDOW = 4;           // earlier tiles that a thread looks at together
constexpr int DIGITS = 256;
constexpr int PASSES = 4;
constexpr int WARPS = BLOCK / 32;
constexpr int TILE = BLOCK * ROUNDS;
constexpr int COUNTING_BLOCK = 1024;
constexpr int MOST_POLLS = 1 << 23;  // a mistake then stops the kernel, and does not hang the GPU
static_assert(BLOCK == DIGITS, "thread t looks after digit t");

// A tile has a status for each digit. It is one word, with a state in the top two bits and a count
// below, so no reader sees one without the other. Zero means that nothing is known yet.
using AtomicStatus = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;
constexpr unsigned OWN_COUNT = 1u << 30, WHOLE_PREFIX = 1u << 31, COUNT_BITS = OWN_COUNT - 1;

struct Pass {
    unsigned totals[DIGITS];  // of each digit, over all the keys
    unsigned next_tile;
};

__device__ unsigned digit_of(unsigned key, int pass) { return __byte_perm(key, 0, 0x4440 + pass); }

__global__ void __launch_bounds__(COUNTING_BLOCK)
    count_digits(const unsigned* __restrict__ keys, Pass* passes, int N) {
    __shared__ unsigned tally[PASSES][DIGITS];
    static_assert(COUNTING_BLOCK == PASSES * DIGITS, "each thread looks after one count");
    unsigned& mine = tally[threadIdx.x / DIGITS][threadIdx.x % DIGITS];
    mine = 0;
    __syncthreads();
    auto count = [&](unsigned key) {
#pragma unroll
        for (int pass = 0; pass < PASSES; ++pass) atomicAdd(&tally[pass][digit_of(key, pass)], 1);
    };
    const int thread = blockIdx.x * COUNTING_BLOCK + threadIdx.x;
    for (int i = thread; i < N / 4; i += gridDim.x * COUNTING_BLOCK) {
        const uint4 four = reinterpret_cast<const uint4*>(keys)[i];
        count(four.x);
        count(four.y);
        count(four.z);
        count(four.w);
    }
    if (thread < N % 4) count(keys[N - 1 - thread]);
    __syncthreads();
    if (mine) atomicAdd(&passes[threadIdx.x / DIGITS].totals[threadIdx.x % DIGITS], mine);
}

// The sum of `mine` over the threads before this one. The whole block must call it.
__device__ unsigned sum_before(unsigned mine, unsigned (&warp_sums)[WARPS]) {
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    unsigned sum = mine;
#pragma unroll
    for (int reach = 1; reach < 32; reach *= 2) {
        unsigned left = __shfl_up_sync(~0u, sum, reach);
        if (lane >= reach) sum += left;
    }
    if (lane == 31) warp_sums[warp] = sum;
    __syncthreads();
#pragma unroll
    for (int w = 0; w < WARPS - 1; ++w)
        if (w < warp) sum += warp_sums[w];
    return sum - mine;
}

// The lanes that hold the same digit as this one.
__device__ unsigned peers_of(unsigned digit) {
    unsigned peers = ~0u;
#pragma unroll
    for (int bit = 0; bit < 8; ++bit) {
        // alike = the ballot of this bit, inverted if this lane's bit is 0. From the same line in
        // C++, nvcc makes many more instructions.
        unsigned alike;
        asm volatile(
            "{ .reg .pred one; setp.ne.u32 one, %1, 0; vote.sync.ballot.b32 %0, one, -1;"
            "  @!one not.b32 %0, %0; }"
            : "=r"(alike)
            : "r"(digit & 1 << bit));
        peers &= alike;
    }
    return peers;
}

// Where the tile's keys of one digit start in the output. `column` is that digit's status in tile
// 0. It adds up the counts of earlier tiles until it meets one that knows its whole prefix.
__device__ unsigned look_back(unsigned* column, int tile) {
    auto read = [&](int other) {
        return AtomicStatus(column[max(other, 0) * DIGITS]).load(cuda::memory_order_relaxed);
    };
    unsigned sum = 0;
    for (int nearest = tile - 1;; nearest -= WINDOW) {
        unsigned seen[WINDOW];
#pragma unroll
        for (int n = 0; n < WINDOW; ++n) seen[n] = read(nearest - n);
#pragma unroll
        for (int n = 0; n < WINDOW; ++n) {
#pragma unroll 1
            for (int polls = 0; seen[n] == 0; ++polls) {
                if (polls == MOST_POLLS) __trap();
                seen[n] = read(nearest - n);
            }
            sum += seen[n] & COUNT_BITS;
            if (seen[n] & WHOLE_PREFIX) return sum;
        }
    }
}

__global__ void __launch_bounds__(BLOCK, RESIDENT_BLOCKS)
    sort_by_digit(const unsigned* __restrict__ from, unsigned* __restrict__ to, Pass* state,
                  unsigned* statuses, int N, int pass) {
    __shared__ unsigned sorted[TILE];
    __shared__ unsigned places[WARPS][DIGITS];  // in `sorted`, of each warp's next key of a digit
    __shared__ unsigned shifts[DIGITS];         // from a place in `sorted` to one in the output
    __shared__ unsigned warp_sums[2][WARPS];
    __shared__ int taken;
    const int t = threadIdx.x, warp = t / 32, lane = t % 32;

    // Blocks may start in any order. Each takes the next tile from a counter, so the tiles that it
    // waits for belong to blocks that are already running.
    if (t == 0) taken = atomicAdd(&state->next_tile, 1);
    for (int digit = lane; digit < DIGITS; digit += 32) places[warp][digit] = 0;
    __syncthreads();
    const int tile = taken, length = min(TILE, N - tile * TILE);

    // The last tile is padded with the largest key, which stays at its end and is never written.
    unsigned keys[ROUNDS];
    const int first = warp * 32 * ROUNDS + lane;
    const unsigned* mine = from + tile * TILE + first;
#pragma unroll
    for (int r = 0; r < ROUNDS; ++r) keys[r] = 32 * r < length - first ? mine[32 * r] : ~0u;
    // With digit_of here too, the compiler would keep every address for later, and would spill.
#pragma unroll
    for (int r = 0; r < ROUNDS; ++r) atomicAdd(&places[warp][keys[r] >> 8 * pass & 255], 1);
    __syncthreads();

    // The counts are published before the slow ranking, so that later tiles seldom wait for them.
    unsigned count = 0;
    auto publish = [&](unsigned status) {
        AtomicStatus(statuses[tile * DIGITS + t]).store(status, cuda::memory_order_relaxed);
    };
#pragma unroll
    for (int w = 0; w < WARPS; ++w) count += places[w][t];
    if (tile > 0) publish(OWN_COUNT | count);
    unsigned in_output = 0;  // where the tile's keys of digit t start
    if (tile == 0) {
        in_output = sum_before(state->totals[t], warp_sums[0]);
        publish(WHOLE_PREFIX | (in_output + count));
    }
    const unsigned in_tile = sum_before(count, warp_sums[1]);
    unsigned start = in_tile;
#pragma unroll
    for (int w = 0; w < WARPS; ++w) {
        const unsigned own = places[w][t];
        places[w][t] = start;
        start += own;
    }
    __syncthreads();

    // A warp places its keys in order, 32 at a time, which keeps the pass stable.
#pragma unroll
    for (int r = 0; r < ROUNDS; ++r) {
        const unsigned digit = digit_of(keys[r], pass), peers = peers_of(digit);
        const unsigned place = places[warp][digit] + __popc(peers & ((1u << lane) - 1));
        __syncwarp();
        if (peers >> lane == 1) places[warp][digit] = place + 1;  // the last of the peers
        __syncwarp();
        sorted[place] = keys[r];
    }

    if (tile > 0) {
        in_output = look_back(statuses + t, tile);
        publish(WHOLE_PREFIX | (in_output + count));
    }
    shifts[t] = in_output - in_tile;
    __syncthreads();

#pragma unroll
    for (int r = 0; r < ROUNDS; ++r) {
        const unsigned place = r * BLOCK + t, key = sorted[place];
        const unsigned shift = shifts[digit_of(key, pass)];
        if (r * BLOCK < length - t) to[place + shift] = key;
    }
}

extern "C" void solve(const unsigned int* input, unsigned int* output, int N) {
    const int tiles = (N + TILE - 1) / TILE;
    const size_t status_bytes = PASSES * tiles * DIGITS * sizeof(unsigned);
    unsigned *scratch, *statuses;  // the state of the passes lies behind the statuses
    cudaMalloc(&scratch, N * sizeof(unsigned));
    cudaMalloc(&statuses, status_bytes + PASSES * sizeof(Pass));
    cudaMemsetAsync(statuses, 0, status_bytes + PASSES * sizeof(Pass));
    Pass* passes = reinterpret_cast<Pass*>(statuses + PASSES * tiles * DIGITS);

    int multiprocessors;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    count_digits<<<min(tiles, 2 * multiprocessors), COUNTING_BLOCK>>>(input, passes, N);
    const unsigned* from = input;
    for (int pass = 0; pass < PASSES; ++pass) {
        unsigned* to = pass % 2 ? output : scratch;
        sort_by_digit<<<tiles, BLOCK>>>(from, to, passes + pass, statuses + pass * tiles * DIGITS,
                                        N, pass);
        from = to;
    }
    cudaFree(scratch);
    cudaFree(statuses);
}
