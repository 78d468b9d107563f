// A block does all stages of one row in shared memory. A transpose turns the columns into rows, so
// the matrix makes four trips through global memory, and all of them are coalesced.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int LONGEST = 4096;
constexpr int TILE = 32;

// Joins radix transforms of length span at a time, with one thread for each output. A line has
// length elements, which are stride apart.
__global__ void stage(const float2* from, float2* to, int count, int length, int stride, int span,
                      int radix) {
    int at = blockIdx.x * BLOCK + threadIdx.x;
    if (at >= count) return;
    int position = at / stride % length, joined = span * radix, k = position % joined;
    int first = position / joined * span + k % span, gap = length / radix * stride;
    from += at + (first - position) * stride;
    float2 sum = from[0];
    float unit = -2.0f / joined;
    for (int r = 1, phase = k; r < radix; ++r) {
        float sine, cosine;
        sincospif(unit * phase, &sine, &cosine);
        float2 value = from[r * gap];
        sum.x += value.x * cosine - value.y * sine;
        sum.y += value.x * sine + value.y * cosine;
        phase += k;  // r * k modulo joined, so that the angle stays within one turn
        if (phase >= joined) phase -= joined;
    }
    to[at] = sum;
}

static void any_size(const float* signal, float* spectrum, int M, int N) {
    int count = M * N;
    auto latest = reinterpret_cast<const float2*>(signal);
    float2 *output = reinterpret_cast<float2*>(spectrum), *scratch;
    cudaMalloc(&scratch, sizeof(float2) * count);
    auto transform = [&](int length, int stride) {
        for (int span = 1, radix = 2; span < length; span *= radix) {
            while (length / span % radix) ++radix;
            float2* target = latest == scratch ? output : scratch;
            stage<<<(count + BLOCK - 1) / BLOCK, BLOCK>>>(latest, target, count, length, stride,
                                                          span, radix);
            latest = target;
        }
    };
    transform(N, 1);
    transform(M, N);
    if (latest != output)
        cudaMemcpy(output, latest, sizeof(float2) * count, cudaMemcpyDeviceToDevice);
    cudaFree(scratch);
}

// length is a power of two. It may work in place.
__global__ void transform_rows(const float2* from, float2* to, int length) {
    extern __shared__ float2 row[];
    constexpr int EACH = LONGEST / 2 / BLOCK;  // the most butterflies for one thread
    int half_length = length / 2;
    for (int j = threadIdx.x; j < length; j += BLOCK) row[j] = from[blockIdx.x * length + j];
    __syncthreads();
    float unit = -3.14159265f;
    for (int span = 1; span < length; span *= 2, unit *= 0.5f) {
        float2 sums[EACH], differences[EACH];
#pragma unroll
        for (int n = 0; n < EACH; ++n) {
            int j = n * BLOCK + threadIdx.x;
            if (j >= half_length) break;
            float sine, cosine;
            __sincosf(unit * (j & (span - 1)), &sine, &cosine);
            float2 a = row[j], b = row[j + half_length];
            b = make_float2(b.x * cosine - b.y * sine, b.x * sine + b.y * cosine);
            sums[n] = make_float2(a.x + b.x, a.y + b.y);
            differences[n] = make_float2(a.x - b.x, a.y - b.y);
        }
        __syncthreads();
#pragma unroll
        for (int n = 0; n < EACH; ++n) {
            int j = n * BLOCK + threadIdx.x, k = j & (span - 1);
            if (j >= half_length) break;
            row[2 * j - k] = sums[n];
            row[2 * j - k + span] = differences[n];
        }
        __syncthreads();
    }
    for (int j = threadIdx.x; j < length; j += BLOCK) to[blockIdx.x * length + j] = row[j];
}

__global__ void transpose(const float2* from, float2* to, int rows, int cols) {
    __shared__ float2 tile[TILE][TILE + 1];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE, x = threadIdx.x;
#pragma unroll
    for (int step = 0; step < TILE; step += BLOCK / TILE) {
        int y = step + threadIdx.y;
        if (top + y < rows && left + x < cols) tile[y][x] = from[(top + y) * cols + left + x];
    }
    __syncthreads();
#pragma unroll
    for (int step = 0; step < TILE; step += BLOCK / TILE) {
        int y = step + threadIdx.y;
        if (left + y < cols && top + x < rows) to[(left + y) * rows + top + x] = tile[x][y];
    }
}

static int tiles(int length) { return (length + TILE - 1) / TILE; }

extern "C" void solve(const float* signal, float* spectrum, int M, int N) {
    if ((M & (M - 1)) || (N & (N - 1))) return any_size(signal, spectrum, M, N);
    auto input = reinterpret_cast<const float2*>(signal);
    float2 *output = reinterpret_cast<float2*>(spectrum), *turned;
    cudaMalloc(&turned, sizeof(float2) * M * N);
    dim3 block(TILE, BLOCK / TILE);
    transform_rows<<<M, BLOCK, sizeof(float2) * N>>>(input, output, N);
    transpose<<<dim3(tiles(N), tiles(M)), block>>>(output, turned, M, N);
    transform_rows<<<N, BLOCK, sizeof(float2) * M>>>(turned, turned, M);
    transpose<<<dim3(tiles(M), tiles(N)), block>>>(turned, output, N, M);
    cudaFree(turned);
}
