// Mistake: slots past the length get a weight of 0, but their values are still loaded and
// multiplied by it. They hold NaN, and 0 times NaN is NaN.
#include <cuda_runtime.h>
#include <math.h>

constexpr int PAGE = 16;
constexpr int WARPS = 8;
constexpr int STEP = 4;  // tokens that a warp loads before it waits for any
constexpr int MAX_D = 128;

__device__ float4 quad(const float* array, int at, bool exists) {
    return exists ? *reinterpret_cast<const float4*>(array + at) : float4{};
}

__global__ void attend(const float* Q, const float* K, const float* V, const int* page_table,
                       const int* lengths, float* output, int H, int d, int max_pages) {
    __shared__ float tops[WARPS], totals[WARPS];
    __shared__ __align__(16) float sums[WARPS][MAX_D];
    int warp = threadIdx.x / 32, c = threadIdx.x % 32 * 4, head = blockIdx.x, sequence = blockIdx.y;
    int query = (sequence * H + head) * d, length = lengths[sequence];
    float4 q = quad(Q, query + c, c < d), sum = {};
    float scale = rsqrtf(d), top = -INFINITY, total = 0.0f;
    for (int first = warp * STEP; first < length; first += WARPS * STEP) {
        int page = page_table[sequence * max_pages + first / PAGE];
        int start = ((page * H + head) * PAGE + first % PAGE) * d + c;
        float4 k[STEP], v[STEP];
#pragma unroll
        for (int j = 0; j < STEP; ++j) {
            bool exists = c < d;
            k[j] = quad(K, start + j * d, exists);
            v[j] = quad(V, start + j * d, exists);
        }
#pragma unroll
        for (int j = 0; j < STEP; ++j) {
            float dot = q.x * k[j].x + q.y * k[j].y + q.z * k[j].z + q.w * k[j].w;
            for (int reach = 16; reach > 0; reach /= 2) dot += __shfl_xor_sync(~0u, dot, reach);
            float score = first + j < length ? dot * scale : -INFINITY, old = top;
            top = fmaxf(top, score);
            float shrink = __expf(old - top), weight = __expf(score - top);
            total = total * shrink + weight;
            sum = {sum.x * shrink + weight * v[j].x, sum.y * shrink + weight * v[j].y,
                   sum.z * shrink + weight * v[j].z, sum.w * shrink + weight * v[j].w};
        }
    }
    if (c == 0) {
        tops[warp] = top;
        totals[warp] = total;
    }
    *reinterpret_cast<float4*>(&sums[warp][c]) = sum;
    __syncthreads();

    // Rescale the warps' sums to a common maximum. A warp with no token gets a factor of 0.
    if (threadIdx.x >= d) return;
    for (int w = 0; w < WARPS; ++w) top = fmaxf(top, tops[w]);
    float all = 0.0f, column = 0.0f;
    for (int w = 0; w < WARPS; ++w) {
        float shrink = __expf(tops[w] - top);
        all += shrink * totals[w];
        column += shrink * sums[w][threadIdx.x];
    }
    output[query + threadIdx.x] = column / all;
}

extern "C" void solve(const float* Q, const float* K, const float* V, const int* page_table,
                      const int* lengths, float* output, int B, int H, int d, int max_pages) {
    attend<<<dim3(H, B), 32 * WARPS>>>(Q, K, V, page_table, lengths, output, H, d, max_pages);
}
