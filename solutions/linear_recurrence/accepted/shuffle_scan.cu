// A block moves along its row in tiles. Neighbouring threads take neighbouring steps, so every
// access is coalesced and each element is read once. Shuffles scan the tile.
#include <cuda_runtime.h>

constexpr int BLOCK = 512, WARPS = BLOCK / 32;

template <int WIDTH>
struct alignas(4 * WIDTH) Pack {
    float at[WIDTH];
};

// A run of steps, which turns h into factor * h + offset.
struct alignas(8) Run {
    float factor, offset;
    __device__ float operator()(float h) const { return factor * h + offset; }
    __device__ Run then(Run later) const { return {later.factor * factor, later(offset)}; }
};

__device__ Run from_lower_lane(Run mine, int distance) {
    return {__shfl_up_sync(0xffffffff, mine.factor, distance),
            __shfl_up_sync(0xffffffff, mine.offset, distance)};
}

template <int WIDTH>
__global__ void scan_rows(const float* __restrict__ a, const float* __restrict__ x,
                          float* __restrict__ h, int L) {
    using P = Pack<WIDTH>;
    __shared__ Run of_warp[WARPS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    float carry = 0.0f;  // the last h of the tile before
    for (int tile = 0; tile < L; tile += BLOCK * WIDTH) {
        int t = tile + threadIdx.x * WIDTH, i = blockIdx.x * L + t;
        P factors = {}, values = {};
        Run mine = {1.0f, 0.0f};
        if (t < L) {
            factors = *reinterpret_cast<const P*>(a + i);
            values = *reinterpret_cast<const P*>(x + i);
            for (int e = 0; e < WIDTH; ++e) mine = mine.then({factors.at[e], values.at[e]});
        }
        for (int distance = 1; distance < 32; distance *= 2) {
            Run earlier = from_lower_lane(mine, distance);
            if (lane >= distance) mine = earlier.then(mine);
        }
        if (lane == 31) of_warp[warp] = mine;
        __syncthreads();

        float state = 0.0f;
        for (int w = 0; w < WARPS; ++w) {
            if (w == warp) state = carry;
            carry = of_warp[w](carry);
        }
        Run lower_lanes = from_lower_lane(mine, 1);
        if (lane > 0) state = lower_lanes(state);
        if (t < L) {
            for (int e = 0; e < WIDTH; ++e)
                values.at[e] = state = factors.at[e] * state + values.at[e];
            *reinterpret_cast<P*>(h + i) = values;
        }
        __syncthreads();  // the next tile overwrites of_warp
    }
}

extern "C" void solve(const float* a, const float* x, float* h, int B, int L) {
    auto kernel = L % 4 == 0 ? scan_rows<4> : scan_rows<1>;
    kernel<<<B, BLOCK>>>(a, x, h, L);
}
