// Eight queries, with one warp each, share tiles of K and V. So each key is loaded from global
// memory once for eight queries, and the loads coalesce. The odd pitch lets 32 lanes read 32
// different keys with no bank conflict.
#include <cuda_runtime.h>
#include <math.h>

constexpr int WARPS = 8;
constexpr int KEYS = 32;
constexpr int MAX_D = 64;

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int N,
                       int d) {
    __shared__ float queries[WARPS][MAX_D], keys[KEYS][MAX_D + 1], values[KEYS][MAX_D];
    int lane = threadIdx.x, warp = threadIdx.y, i = blockIdx.x * WARPS + warp;
    int head = blockIdx.y * N * d;
    for (int c = lane; c < MAX_D; c += 32)
        queries[warp][c] = i < N && c < d ? Q[head + i * d + c] * rsqrtf(d) : 0.0f;
    float top = -INFINITY, total = 0.0f, low = 0.0f, high = 0.0f;
    for (int first = 0; first < N; first += KEYS) {
#pragma unroll
        for (int pass = 0; pass < 2 * KEYS / WARPS; ++pass) {
            int j = pass / 2 * WARPS + warp, c = pass % 2 * 32 + lane;
            bool exists = first + j < N && c < d;
            keys[j][c] = exists ? K[head + (first + j) * d + c] : 0.0f;
            values[j][c] = exists ? V[head + (first + j) * d + c] : 0.0f;
        }
        __syncthreads();
        float score = first + lane < N ? 0.0f : -INFINITY;
#pragma unroll
        for (int c = 0; c < MAX_D; ++c) score += queries[warp][c] * keys[lane][c];
        float old = top;
        top = fmaxf(top, score);
        for (int reach = 16; reach > 0; reach /= 2)
            top = fmaxf(top, __shfl_xor_sync(~0u, top, reach));
        float shrink = __expf(old - top), mine = __expf(score - top);
        total = total * shrink + mine;
        low *= shrink;
        high *= shrink;
#pragma unroll
        for (int j = 0; j < KEYS; ++j) {
            float weight = __shfl_sync(~0u, mine, j);
            low += weight * values[j][lane];
            high += weight * values[j][lane + 32];
        }
        __syncthreads();
    }
    for (int reach = 16; reach > 0; reach /= 2) total += __shfl_xor_sync(~0u, total, reach);
    if (i < N && lane < d) output[head + i * d + lane] = low / total;
    if (i < N && lane + 32 < d) output[head + i * d + lane + 32] = high / total;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int H, int N,
                      int d) {
    attend<<<dim3((N + WARPS - 1) / WARPS, H), dim3(32, WARPS)>>>(Q, K, V, output, N, d);
}
