// Mistake: the keys past the end are rows of zeros, so their scores are 0 and they get a weight.
// They need a score of -INFINITY.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <mma.h>

#include <type_traits>

namespace wmma = nvcuda::wmma;

constexpr int THREADS = 128;
constexpr int TILE = 64;         // queries of a block, keys of a step, and columns after padding
constexpr int SIDE = 16;         // of a fragment
constexpr int PITCH = TILE + 8;  // the padding puts neighbouring rows in different banks
constexpr int FLOAT_PITCH = TILE + 4;
constexpr int OWN = TILE / 2;  // columns of its row that a lane looks after

// Rows from `top` on, with zeros past the edges.
__device__ void load_tile(half (*tile)[PITCH], const half* matrix, int N, int d, int top) {
#pragma unroll
    for (int pass = 0; pass < TILE * TILE / 8 / THREADS; ++pass) {
        unsigned at = (pass * THREADS + threadIdx.x) * 8;
        int row = at / TILE, col = at % TILE;
        uint4 chunk = {};
        if (top + row < N && col < d)
            chunk = *reinterpret_cast<const uint4*>(&matrix[(top + row) * d + col]);
        *reinterpret_cast<uint4*>(&tile[row][col]) = chunk;
    }
}

using Left = wmma::fragment<wmma::matrix_a, SIDE, SIDE, SIDE, half, wmma::row_major>;

__device__ void load_left(Left (&left)[TILE / SIDE], half (*rows)[PITCH]) {
#pragma unroll
    for (int k = 0; k < TILE / SIDE; ++k)
        wmma::load_matrix_sync(left[k], &rows[0][k * SIDE], PITCH);
}

// product (16 x 64) = left (16 x 64) times right (64 x 64). A column-major `right` is transposed.
template <typename Layout>
__device__ void multiply(float (*product)[FLOAT_PITCH], const Left (&left)[TILE / SIDE],
                         half (*right)[PITCH]) {
    constexpr bool TRANSPOSED = std::is_same_v<Layout, wmma::col_major>;
    __syncwarp();
#pragma unroll
    for (int j = 0; j < TILE; j += SIDE) {
        wmma::fragment<wmma::accumulator, SIDE, SIDE, SIDE, float> sums;
        wmma::fill_fragment(sums, 0.0f);
#pragma unroll
        for (int k = 0; k < TILE; k += SIDE) {
            wmma::fragment<wmma::matrix_b, SIDE, SIDE, SIDE, half, Layout> b;
            wmma::load_matrix_sync(b, TRANSPOSED ? &right[j][k] : &right[k][j], PITCH);
            wmma::mma_sync(sums, left[k / SIDE], b, sums);
        }
        wmma::store_matrix_sync(&product[0][j], sums, FLOAT_PITCH, wmma::mem_row_major);
    }
    __syncwarp();
}

__global__ void attend(const half* Q, const half* K, const half* V, half* output, int N, int d) {
    __shared__ __align__(32) half keys[TILE][PITCH], values[TILE][PITCH], weights[TILE][PITCH];
    __shared__ __align__(32) float products[TILE][FLOAT_PITCH];
    const int head = blockIdx.y * N * d, top = blockIdx.x * TILE;
    const int lane = threadIdx.x % 32, y = threadIdx.x / 32 * SIDE;
    const int row = y + lane % SIDE, x = lane / SIDE * OWN;
    const float scale = rsqrtf(d);

    Left queries[TILE / SIDE];
    load_tile(weights, Q + head, N, d, top);
    __syncthreads();
    load_left(queries, weights + y);

    float sums[OWN] = {}, largest = -INFINITY, total = 0.0f;
    for (int first = 0; first < N; first += TILE) {
        __syncthreads();
        load_tile(keys, K + head, N, d, first);
        load_tile(values, V + head, N, d, first);
        __syncthreads();
        if (top + y >= N) continue;  // this warp has no queries, and only helps to load
        multiply<wmma::col_major>(products + y, queries, keys);

        float scores[OWN], raised = largest;
#pragma unroll
        for (int j = 0; j < OWN; ++j) {
            scores[j] = scale * products[row][x + j];
            raised = fmaxf(raised, scores[j]);
        }
        raised = fmaxf(raised, __shfl_xor_sync(~0u, raised, SIDE));
        const float factor = __expf(largest - raised);
        largest = raised;
        total *= factor;
#pragma unroll
        for (int j = 0; j < OWN; j += 2) {
            const float low = __expf(scores[j] - largest), high = __expf(scores[j + 1] - largest);
            total += low + high;
            *reinterpret_cast<half2*>(&weights[row][x + j]) = __floats2half2_rn(low, high);
        }
        __syncwarp();

        Left left[TILE / SIDE];
        load_left(left, weights + y);
        multiply<wmma::row_major>(products + y, left, values);
#pragma unroll
        for (int c = 0; c < OWN; ++c) sums[c] = sums[c] * factor + products[row][x + c];
    }

    total += __shfl_xor_sync(~0u, total, SIDE);
#pragma unroll
    for (int c = 0; c < OWN; ++c) {
        if (top + row < N && x + c < d)
            output[head + (top + row) * d + x + c] = __float2half(sums[c] / total);
    }
}

extern "C" void solve(const half* Q, const half* K, const half* V, half* output, int H, int N,
                      int d) {
    attend<<<dim3((N + TILE - 1) / TILE, H), THREADS>>>(Q, K, V, output, N, d);
}
