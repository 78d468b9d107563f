// A warp for each token. The row is loaded once, coalesced, and all k searches run in registers.
#include <cuda_runtime.h>

#include <cmath>

constexpr int WARPS = 4;
constexpr int KEPT = 256 / 32;  // logits for each lane

__global__ void choose_experts(const float* __restrict__ logits, float* __restrict__ weights,
                               int* __restrict__ indices, int M, int E, int k) {
    int token = blockIdx.x * WARPS + threadIdx.x / 32, lane = threadIdx.x % 32;
    if (token >= M) return;
    logits += token * E;
    weights += token * k;
    indices += token * k;
    float kept[KEPT];
#pragma unroll
    for (int i = 0; i < KEPT; ++i) kept[i] = i * 32 + lane < E ? logits[i * 32 + lane] : -INFINITY;

    float largest = 0.0f, total = 0.0f;
    for (int rank = 0; rank < k; ++rank) {
        float mine = kept[0];
#pragma unroll
        for (int i = 1; i < KEPT; ++i) mine = fmaxf(mine, kept[i]);
        float best = mine;
        for (int offset = 16; offset > 0; offset /= 2)
            best = fmaxf(best, __shfl_xor_sync(0xffffffff, best, offset));

        // There are no ties, so only one lane holds the winner, and no index has to be shuffled.
        int slot = 0;
#pragma unroll
        for (int i = 0; i < KEPT; ++i) {
            if (kept[i] == best) {
                slot = i;
                kept[i] = -INFINITY;
            }
        }
        if (mine == best) indices[rank] = slot * 32 + lane;

        if (rank == 0) largest = best;
        float weight = __expf(best - largest);
        total += weight;
        if (lane == rank % 32) weights[rank] = weight;
    }
    // Each lane reads back only what it wrote itself.
    for (int rank = lane; rank < k; rank += 32) weights[rank] /= total;
}

extern "C" void solve(const float* logits, float* topk_weights, int* topk_indices, int M, int E,
                      int k) {
    int blocks = (M + WARPS - 1) / WARPS;
    choose_experts<<<blocks, 32 * WARPS>>>(logits, topk_weights, topk_indices, M, E, k);
}
