// With one warp per row, shuffles replace the barriers and the shared memory. One pass finds the
// sum and the sum of squares, 16 bytes at a time if the rows are aligned. The row's first element
// is subtracted from every value first, so that the variance stays precise when the mean is large.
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

template <int WIDTH>
__global__ void normalize_rows(const float* __restrict__ input, const float* __restrict__ weight,
                               const float* __restrict__ bias, float* __restrict__ output, int N,
                               int C, float eps) {
    using P = Pack<WIDTH>;
    int row = blockIdx.x * WARPS + threadIdx.x / 32, lane = threadIdx.x % 32;
    if (row >= N) return;
    const P* packs = reinterpret_cast<const P*>(input + row * C);
    float origin = input[row * C], sum = 0.0f, squares = 0.0f;
#pragma unroll 4
    for (int j = lane; j < C / WIDTH; j += 32) {
        P x = packs[j];
        for (float value : x.at) {
            sum += value - origin;
            squares += (value - origin) * (value - origin);
        }
    }
    float offset = warp_sum(sum) / C, mean = origin + offset;
    float scale = rsqrtf(warp_sum(squares) / C - offset * offset + eps);
#pragma unroll 4
    for (int j = lane; j < C / WIDTH; j += 32) {
        P x = packs[j], w = reinterpret_cast<const P*>(weight)[j],
          b = reinterpret_cast<const P*>(bias)[j];
        for (int e = 0; e < WIDTH; ++e) x.at[e] = w.at[e] * (x.at[e] - mean) * scale + b.at[e];
        reinterpret_cast<P*>(output + row * C)[j] = x;
    }
}

extern "C" void solve(const float* input, const float* weight, const float* bias, float* output,
                      int N, int C, float eps) {
    auto kernel = C % 4 == 0 ? normalize_rows<4> : normalize_rows<1>;
    kernel<<<(N + WARPS - 1) / WARPS, 32 * WARPS>>>(input, weight, bias, output, N, C, eps);
}
