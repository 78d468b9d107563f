// Every element is read once and written once. A block publishes its tile's total as soon as it
// knows it. Then it looks back over the tiles before it, and adds up their totals until it meets
// a tile that already knows its whole prefix. This is called decoupled look-back.
#include <cuda_runtime.h>

#include <cuda/atomic>

constexpr int BLOCK = 128;
constexpr int QUADS = 24;           // float4 loads that each thread has in flight
constexpr int RESIDENT_BLOCKS = 4;  // limits the registers, so that this many blocks fit at once
constexpr int WARPS = BLOCK / 32;
constexpr int TILE = 4 * QUADS * BLOCK;
constexpr int MOST_POLLS = 1 << 23;  // a mistake then stops the kernel, and does not hang the GPU

// A tile's status is one word: a state above a float. So no reader sees one without the other.
using Status = unsigned long long;
using AtomicStatus = cuda::atomic_ref<Status, cuda::thread_scope_device>;
enum State { NOTHING, OWN_TOTAL, WHOLE_PREFIX };

__device__ void publish(Status& status, State state, float sum) {
    AtomicStatus(status).store(Status(state) << 32 | __float_as_uint(sum),
                               cuda::memory_order_relaxed);
}

__device__ Status wait_for(Status& status) {
#pragma unroll 1
    for (int polls = 0; polls < MOST_POLLS; ++polls) {
        Status seen = AtomicStatus(status).load(cuda::memory_order_relaxed);
        if (seen >> 32 != NOTHING) return seen;
    }
    __trap();
}

// The sum of `mine` over this lane and those before it.
__device__ float scan_warp(float mine) {
#pragma unroll
    for (int reach = 1; reach < 32; reach *= 2) {
        float left = __shfl_up_sync(~0u, mine, reach);
        if (threadIdx.x % 32 >= reach) mine += left;
    }
    return mine;
}

// The sum of all the tiles before `tile`. One warp looks at 32 of them at a time, nearest first.
__device__ float look_back(Status* statuses, int tile) {
    const int lane = threadIdx.x % 32;
    float sum = 0.0f;
    for (int other = tile - 1 - lane;; other -= 32) {
        Status seen = other >= 0 ? wait_for(statuses[other]) : Status(WHOLE_PREFIX) << 32;
        unsigned whole = __ballot_sync(~0u, seen >> 32 == WHOLE_PREFIX);
        bool is_covered = whole & ((1u << lane) - 1);  // by the prefix of a nearer tile
        if (!is_covered) sum += __uint_as_float(unsigned(seen));
        if (whole) return __shfl_sync(~0u, scan_warp(sum), 31);
    }
}

// Only the last tile can reach past the end, so the others skip the bounds checks.
template <bool FULL>
__device__ float4 load_four(const float* values, int i, int N) {
    if (FULL) return *reinterpret_cast<const float4*>(values + i);
    auto at = [&](int n) { return i + n < N ? values[i + n] : 0.0f; };
    return {at(0), at(1), at(2), at(3)};
}

template <bool FULL>
__device__ void store_four(float* values, int i, int N, float4 v) {
    if (FULL) {
        *reinterpret_cast<float4*>(values + i) = v;
    } else {
        if (i < N) values[i] = v.x;
        if (i + 1 < N) values[i + 1] = v.y;
        if (i + 2 < N) values[i + 2] = v.z;
        if (i + 3 < N) values[i + 3] = v.w;
    }
}

template <bool FULL>
__device__ void scan_tile(const float* input, float* output, Status* statuses, int tile, int N) {
    __shared__ float warp_sums[WARPS];  // first each warp's total, then the sum of all before it
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    const int first = tile * TILE + warp * 128 * QUADS + 4 * lane;
    float4 v[QUADS];
#pragma unroll
    for (int q = 0; q < QUADS; ++q) v[q] = load_four<FULL>(input, first + 128 * q, N);

    float total = 0.0f;
#pragma unroll
    for (int q = 0; q < QUADS; ++q) {
        v[q].y += v[q].x;
        v[q].z += v[q].y;
        v[q].w += v[q].z;
        const float through = scan_warp(v[q].w), before = total + (through - v[q].w);
        v[q] = {before + v[q].x, before + v[q].y, before + v[q].z, before + v[q].w};
        total += __shfl_sync(~0u, through, 31);
    }
    if (lane == 0) warp_sums[warp] = total;
    __syncthreads();

    if (warp == 0) {
        const float own = lane < WARPS ? warp_sums[lane] : 0.0f, through = scan_warp(own);
        if (lane == 31) publish(statuses[tile], OWN_TOTAL, through);
        const float earlier = look_back(statuses, tile);
        if (lane == 31) publish(statuses[tile], WHOLE_PREFIX, earlier + through);
        if (lane < WARPS) warp_sums[lane] = earlier + (through - own);
    }
    __syncthreads();

    const float carry = warp_sums[warp];
#pragma unroll
    for (int q = 0; q < QUADS; ++q) {
        store_four<FULL>(output, first + 128 * q, N,
                         {carry + v[q].x, carry + v[q].y, carry + v[q].z, carry + v[q].w});
    }
}

// Blocks may start in any order. Each takes the next tile from a counter, so the tiles that it
// waits for belong to blocks that are already running.
__global__ void __launch_bounds__(BLOCK, RESIDENT_BLOCKS)
    scan(const float* input, float* output, Status* statuses, unsigned* next_tile, int N) {
    __shared__ int tile;
    if (threadIdx.x == 0) tile = atomicAdd(next_tile, 1);
    __syncthreads();
    if ((tile + 1) * TILE <= N) {
        scan_tile<true>(input, output, statuses, tile, N);
    } else {
        scan_tile<false>(input, output, statuses, tile, N);
    }
}

extern "C" void solve(const float* input, float* output, int N) {
    const int tiles = (N + TILE - 1) / TILE;
    Status* statuses;  // with the counter behind them
    cudaMalloc(&statuses, (tiles + 1) * sizeof(Status));
    cudaMemsetAsync(statuses, 0, (tiles + 1) * sizeof(Status));
    scan<<<tiles, BLOCK>>>(input, output, statuses, reinterpret_cast<unsigned*>(statuses + tiles),
                           N);
    cudaFree(statuses);
}
