// A block moves along its row in coalesced tiles, from the last to the first. The decay is the same
// at every step, so the scan exchanges only sums, and multiplies them by powers of the decay.
#include <cuda_runtime.h>

constexpr int BLOCK = 512, WARPS = BLOCK / 32;

template <int WIDTH>
struct alignas(4 * WIDTH) Pack {
    float at[WIDTH];
};

template <int WIDTH>
__global__ void scan_rows(const float* __restrict__ rewards, const float* __restrict__ values,
                          float* __restrict__ advantages, float gamma, float decay, int S) {
    using P = Pack<WIDTH>;
    constexpr int TILE = BLOCK * WIDTH;
    __shared__ float of_warp[WARPS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;

    // What a value is multiplied by as it crosses one lane, the lanes above this one, and a warp.
    float over_lane = 1.0f, over_higher_lanes = 1.0f;
    for (int e = 0; e < WIDTH; ++e) over_lane *= decay;
    float over_warp = over_lane;
    for (int bit = 1; bit < 32; bit *= 2, over_warp *= over_warp)
        if ((31 - lane) & bit) over_higher_lanes *= over_warp;

    float carry = 0.0f;  // the first advantage of the tile to the right
    for (int tile = (S - 1) / TILE * TILE; tile >= 0; tile -= TILE) {
        int t = tile + threadIdx.x * WIDTH, i = blockIdx.x * S + t;
        P deltas = {};
        float sum = 0.0f;
        if (t < S) {
            P reward = *reinterpret_cast<const P*>(rewards + i);
            P value = *reinterpret_cast<const P*>(values + i);
            float next = t + WIDTH < S ? values[i + WIDTH] : 0.0f;
            for (int e = WIDTH - 1; e >= 0; --e) {
                deltas.at[e] = reward.at[e] + gamma * next - value.at[e];
                sum = deltas.at[e] + decay * sum;
                next = value.at[e];
            }
        }
        float power = over_lane;
        for (int distance = 1; distance < 32; distance *= 2, power *= power) {
            float later = __shfl_down_sync(0xffffffff, sum, distance);
            if (lane + distance < 32) sum += power * later;
        }
        if (lane == 0) of_warp[warp] = sum;
        __syncthreads();

        float advantage = 0.0f;  // of the step after this thread's last
        for (int w = WARPS - 1; w >= 0; --w) {
            if (w == warp) advantage = over_higher_lanes * carry;
            carry = of_warp[w] + over_warp * carry;
        }
        float higher_lanes = __shfl_down_sync(0xffffffff, sum, 1);
        if (lane < 31) advantage += higher_lanes;
        if (t < S) {
            for (int e = WIDTH - 1; e >= 0; --e)
                deltas.at[e] = advantage = deltas.at[e] + decay * advantage;
            *reinterpret_cast<P*>(advantages + i) = deltas;
        }
        __syncthreads();  // the next tile overwrites of_warp
    }
}

extern "C" void solve(const float* rewards, const float* values, float* advantages, float gamma,
                      float lam, int B, int S) {
    auto kernel = S % 4 == 0 ? scan_rows<4> : scan_rows<1>;
    kernel<<<B, BLOCK>>>(rewards, values, advantages, gamma, gamma * lam, S);
}
