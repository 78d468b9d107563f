// A warp reads its row once to find both the maximum and the sum. It reads the row again, from the
// cache, to write the output. The baseline makes five passes. Each lane rescales its sum once per
// pack that it loads, not once per element.
#include <cuda_runtime.h>
#include <float.h>

constexpr int WARPS = 4;

template <int WIDTH>
struct alignas(4 * WIDTH) Pack {
    float at[WIDTH];
};

template <int WIDTH>
__global__ void softmax_rows(const float* __restrict__ input, float* __restrict__ output, int rows,
                             int cols) {
    using P = Pack<WIDTH>;
    int row = blockIdx.x * WARPS + threadIdx.x / 32, lane = threadIdx.x % 32;
    if (row >= rows) return;
    const P* packs = reinterpret_cast<const P*>(input + row * cols);
    float top = -FLT_MAX, sum = 0.0f;
#pragma unroll 4
    for (int j = lane; j < cols / WIDTH; j += 32) {
        P x = packs[j];
        float old = top;
        for (float value : x.at) top = fmaxf(top, value);
        sum *= __expf(old - top);
        for (float value : x.at) sum += __expf(value - top);
    }
    float mine = top;
    for (int offset = 16; offset > 0; offset /= 2)
        top = fmaxf(top, __shfl_xor_sync(0xffffffff, top, offset));
    sum *= __expf(mine - top);
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_xor_sync(0xffffffff, sum, offset);
    float scale = 1.0f / sum;
#pragma unroll 4
    for (int j = lane; j < cols / WIDTH; j += 32) {
        P x = packs[j];
        for (float& value : x.at) value = __expf(value - top) * scale;
        reinterpret_cast<P*>(output + row * cols)[j] = x;
    }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    // Rows start on 16-byte boundaries only if their length is a multiple of 4.
    auto kernel = cols % 4 == 0 ? softmax_rows<4> : softmax_rows<1>;
    kernel<<<(rows + WARPS - 1) / WARPS, 32 * WARPS>>>(input, output, rows, cols);
}
