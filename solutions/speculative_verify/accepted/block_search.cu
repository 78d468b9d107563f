// A block for each sequence. Each warp adds up one part of the weights with coalesced loads, and
// the search goes on only in the part that holds the point. So the rows are read little over once.
#include <cuda_runtime.h>

constexpr int WARPS = 16;

__device__ float warp_sum(float mine) {
    for (int offset = 16; offset > 0; offset /= 2)
        mine += __shfl_xor_sync(0xffffffff, mine, offset);
    return mine;
}

__global__ void verify(const int* __restrict__ draft_tokens, const float* __restrict__ draft_probs,
                       const float* __restrict__ target_probs, const float* __restrict__ samples,
                       int* __restrict__ output, int T, int V) {
    __shared__ float of_part[WARPS];
    int b = blockIdx.x, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    samples += b * (T + 1);
    output += b * (T + 1);

    // Lane i decides position i, so all the decisions wait for memory together.
    int token = 0;
    bool accept = false;
    if (lane < T) {
        token = draft_tokens[b * T + lane];
        int at = (b * T + lane) * V + token;
        accept = samples[lane] < target_probs[at] / draft_probs[at];
    }
    int accepted = __ffs(__ballot_sync(0xffffffff, !accept)) - 1;
    if (threadIdx.x < accepted) output[lane] = token;

    int row = (b * T + min(accepted, T - 1)) * V;
    const float *p = draft_probs + row, *q = target_probs + row;
    float point = samples[T];
    for (int first = 0, end = V;;) {
        int length = (end - first + WARPS - 1) / WARPS;
        int from = first + warp * length + lane, to = min(first + (warp + 1) * length, end);
        float sum = 0.0f;
        if (accepted < T) {
#pragma unroll 8
            for (int v = from; v < to; v += 32) sum += fmaxf(q[v] - p[v], 0.0f);
        } else {
#pragma unroll 8
            for (int v = from; v < to; v += 32) sum += q[v];
        }
        sum = warp_sum(sum);
        if (lane == 0) of_part[warp] = sum;
        __syncthreads();

        if (end - first == V) point *= warp_sum(lane < WARPS ? of_part[lane] : 0.0f);
        int part = 0;
        while (first + (part + 1) * length < end && point > of_part[part]) point -= of_part[part++];
        first += part * length;
        end = min(first + length, end);
        if (length == 1) {
            if (threadIdx.x == 0) output[accepted] = first;
            return;
        }
        __syncthreads();  // the next round overwrites of_part
    }
}

extern "C" void solve(const int* draft_tokens, const float* draft_probs, const float* target_probs,
                      const float* uniform_samples, int* output_tokens, int B, int T, int V) {
    verify<<<B, 32 * WARPS>>>(draft_tokens, draft_probs, target_probs, uniform_samples,
                              output_tokens, T, V);
}
