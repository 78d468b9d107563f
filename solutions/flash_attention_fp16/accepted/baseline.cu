// One thread for each query, with an online softmax. It keeps its query and its sums in registers.
// The block converts a tile of keys and values to float, and shares it.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

constexpr int BLOCK = 128;
constexpr int KEYS = 32;  // in one tile
constexpr int D = 64;     // shorter rows are padded with zeros, so the loops have a fixed length

__device__ float element(const half* matrix, int N, int d, int row, int col) {
    return row < N && col < d ? __half2float(matrix[row * d + col]) : 0.0f;
}

__global__ void attend(const half* Q, const half* K, const half* V, half* output, int N, int d) {
    __shared__ __align__(16) float keys[KEYS][D], values[KEYS][D];
    const int head = blockIdx.y * N * d, row = blockIdx.x * BLOCK + threadIdx.x;
    float query[D], sums[D] = {}, largest = -INFINITY, total = 0.0f;
#pragma unroll
    for (int c = 0; c < D; ++c) query[c] = element(Q + head, N, d, row, c) * rsqrtf(d);

    for (int first = 0; first < N; first += KEYS) {
        for (int at = threadIdx.x; at < KEYS * D; at += BLOCK) {
            keys[at / D][at % D] = element(K + head, N, d, first + at / D, at % D);
            values[at / D][at % D] = element(V + head, N, d, first + at / D, at % D);
        }
        __syncthreads();
        for (int j = 0; j < min(KEYS, N - first); ++j) {
            float score = 0.0f;
#pragma unroll
            for (int c = 0; c < D; ++c) score += query[c] * keys[j][c];
            const float raised = fmaxf(largest, score);
            const float factor = expf(largest - raised), weight = expf(score - raised);
            largest = raised;
            total = total * factor + weight;
#pragma unroll
            for (int c = 0; c < D; ++c) sums[c] = sums[c] * factor + weight * values[j][c];
        }
        __syncthreads();
    }
#pragma unroll
    for (int c = 0; c < D; ++c)
        if (row < N && c < d) output[head + row * d + c] = __float2half(sums[c] / total);
}

extern "C" void solve(const half* Q, const half* K, const half* V, half* output, int H, int N,
                      int d) {
    attend<<<dim3((N + BLOCK - 1) / BLOCK, H), BLOCK>>>(Q, K, V, output, N, d);
}
