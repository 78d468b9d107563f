// A block takes 64 queries and 64 keys at a time. Both products are tiled as in a matrix product. A
// thread holds 4 x 4 scores and 4 x 4 outputs, so each value read from shared memory is used for
// four results.
#include <cuda_runtime.h>
#include <math.h>

constexpr int BLOCK = 256;
constexpr int TILE = 64;  // queries, keys, and the largest d
constexpr int SIDE = 16;  // threads along each side; a thread's rows lie this far apart

// Rows of 16 float4. The order differs in each row, which spreads a column over the banks.
struct Tile {
    float4 quads[TILE][SIDE];

    __device__ float4& quad(int row, int q) { return quads[row][q ^ row % 8]; }
    __device__ float& at(int row, int col) { return (&quad(row, col / 4).x)[col % 4]; }

    __device__ void load(const float* matrix, int rows, int d, float scale) {
#pragma unroll
        for (int pass = 0; pass < TILE * TILE / BLOCK; ++pass) {
            int row = pass * (BLOCK / TILE) + threadIdx.x / TILE, col = threadIdx.x % TILE;
            at(row, col) = row < rows && col < d ? matrix[row * d + col] * scale : 0.0f;
        }
    }
};

__device__ void add_scaled(float4& sum, float weight, float4 v) {
    sum = {sum.x + weight * v.x, sum.y + weight * v.y, sum.z + weight * v.z, sum.w + weight * v.w};
}

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int N,
                       int d) {
    __shared__ Tile queries, keys, values;
    Tile& weights = keys;  // reuses the memory of the keys once they are not needed
    int x = threadIdx.x % SIDE, y = threadIdx.x / SIDE;
    int head = blockIdx.y * N * d, first_query = blockIdx.x * TILE;
    queries.load(Q + head + first_query * d, N - first_query, d, rsqrtf(d));
    float top[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY}, total[4] = {};
    float4 sums[4] = {};
    for (int first = 0; first < N; first += TILE) {
        keys.load(K + head + first * d, N - first, d, 1.0f);
        values.load(V + head + first * d, N - first, d, 1.0f);
        __syncthreads();
        float scores[4][4] = {};
#pragma unroll 4
        for (int q = 0; q < SIDE; ++q) {
            float4 b[4];
            for (int c = 0; c < 4; ++c) b[c] = keys.quad(x + c * SIDE, q);
            for (int r = 0; r < 4; ++r) {
                float4 a = queries.quad(y + r * SIDE, q);
                for (int c = 0; c < 4; ++c)
                    scores[r][c] =
                        scores[r][c] + a.x * b[c].x + a.y * b[c].y + a.z * b[c].z + a.w * b[c].w;
            }
        }
        __syncthreads();
#pragma unroll
        for (int r = 0; r < 4; ++r) {
            float old = top[r];
            for (int c = 0; c < 4; ++c) {
                if (first + x + c * SIDE >= N) scores[r][c] = -INFINITY;
                top[r] = fmaxf(top[r], scores[r][c]);
            }
            for (int reach = SIDE / 2; reach > 0; reach /= 2)
                top[r] = fmaxf(top[r], __shfl_xor_sync(~0u, top[r], reach));
            float shrink = __expf(old - top[r]);
            total[r] *= shrink;
            sums[r] = {sums[r].x * shrink, sums[r].y * shrink, sums[r].z * shrink,
                       sums[r].w * shrink};
            for (int c = 0; c < 4; ++c) {
                float weight = __expf(scores[r][c] - top[r]);
                total[r] += weight;
                weights.at(y + r * SIDE, x + c * SIDE) = weight;
            }
        }
        __syncthreads();
#pragma unroll 4
        for (int q = 0; q < SIDE; ++q) {
            float4 v[4];
            for (int j = 0; j < 4; ++j) v[j] = values.quad(4 * q + j, x);
            for (int r = 0; r < 4; ++r) {
                float4 w = weights.quad(y + r * SIDE, q);
                add_scaled(sums[r], w.x, v[0]);
                add_scaled(sums[r], w.y, v[1]);
                add_scaled(sums[r], w.z, v[2]);
                add_scaled(sums[r], w.w, v[3]);
            }
        }
        __syncthreads();
    }
#pragma unroll
    for (int r = 0; r < 4; ++r) {
        for (int reach = SIDE / 2; reach > 0; reach /= 2)
            total[r] += __shfl_xor_sync(~0u, total[r], reach);
        int i = first_query + y + r * SIDE;
        float row[] = {sums[r].x, sums[r].y, sums[r].z, sums[r].w};
        for (int c = 0; c < 4; ++c) {
            if (i < N && 4 * x + c < d) output[head + i * d + 4 * x + c] = row[c] / total[r];
        }
    }
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int H, int N,
                      int d) {
    attend<<<dim3((N + TILE - 1) / TILE, H), BLOCK>>>(Q, K, V, output, N, d);
}
