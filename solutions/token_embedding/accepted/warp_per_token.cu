// With one warp per token, shuffles replace the barriers. The sum of the two rows stays in
// registers, so each row is loaded once, 16 bytes at a time if the rows are aligned.
#include <cuda_runtime.h>

constexpr int WARPS = 4;

template <int WIDTH>
struct alignas(4 * WIDTH) Pack {
    float at[WIDTH];
};

__device__ float warp_sum(float mine) {
    for (int offset = 16; offset > 0; offset /= 2)
        mine += __shfl_xor_sync(0xffffffff, mine, offset);
    return mine;
}

// Handles rows of up to LONGEST features. Short rows need fewer registers, so more warps can run.
template <int WIDTH, int LONGEST>
__global__ void embed(const int* __restrict__ token_ids, const int* __restrict__ position_ids,
                      const float* __restrict__ token_embeddings,
                      const float* __restrict__ position_embeddings,
                      const float* __restrict__ gamma, const float* __restrict__ beta,
                      float* __restrict__ output, int rows, int T, int D, float eps) {
    using P = Pack<WIDTH>;
    constexpr int KEPT = LONGEST / (32 * WIDTH);  // packs for each lane
    int row = blockIdx.x * WARPS + threadIdx.x / 32, lane = threadIdx.x % 32, packs = D / WIDTH;
    if (row >= rows) return;
    auto token = reinterpret_cast<const P*>(token_embeddings + token_ids[row] * D);
    auto position = reinterpret_cast<const P*>(position_embeddings + position_ids[row % T] * D);

    P kept[KEPT] = {};
    float sum = 0.0f, squares = 0.0f;
#pragma unroll
    for (int i = 0; i < KEPT; ++i) {
        if (int j = i * 32 + lane; j < packs) {
            P a = token[j], b = position[j];
            for (int e = 0; e < WIDTH; ++e) sum += kept[i].at[e] = a.at[e] + b.at[e];
        }
    }
    float mean = warp_sum(sum) / D;
#pragma unroll
    for (int i = 0; i < KEPT; ++i) {
        if (i * 32 + lane < packs)
            for (float value : kept[i].at) squares += (value - mean) * (value - mean);
    }
    float scale = rsqrtf(warp_sum(squares) / D + eps);
#pragma unroll
    for (int i = 0; i < KEPT; ++i) {
        if (int j = i * 32 + lane; j < packs) {
            P g = reinterpret_cast<const P*>(gamma)[j], y = reinterpret_cast<const P*>(beta)[j];
            for (int e = 0; e < WIDTH; ++e) y.at[e] += g.at[e] * (kept[i].at[e] - mean) * scale;
            reinterpret_cast<P*>(output + row * D)[j] = y;
        }
    }
}

extern "C" void solve(const int* token_ids, const int* position_ids, const float* token_embeddings,
                      const float* position_embeddings, const float* gamma, const float* beta,
                      float* output, int B, int T, int V, int P, int D, float eps) {
    auto kernel = D % 4 != 0 ? embed<1, 1024> : D <= 256 ? embed<4, 256> : embed<4, 1024>;
    kernel<<<(B * T + WARPS - 1) / WARPS, 32 * WARPS>>>(token_ids, position_ids, token_embeddings,
                                                        position_embeddings, gamma, beta, output,
                                                        B * T, T, D, eps);
}
