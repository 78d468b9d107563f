// A first pass only reads, and computes the tiles' totals. Each output is then written once. That
// is three passes over the data instead of the baseline's four. A thread scans four elements in
// registers and a warp scans with shuffles, so 1024 elements need only one barrier.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int TILE = 4 * BLOCK;

__device__ float4 load_four(const float* values, int i, int N) {
    if (i + 4 <= N) return *reinterpret_cast<const float4*>(values + i);
    return {i < N ? values[i] : 0.0f, i + 1 < N ? values[i + 1] : 0.0f,
            i + 2 < N ? values[i + 2] : 0.0f, 0.0f};
}

// The sum of `mine` over the threads before this one.
__device__ float sum_before(float mine) {
    __shared__ float warps[BLOCK / 32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    for (int reach = 1; reach < 32; reach *= 2) {
        float left = __shfl_up_sync(0xffffffff, mine, reach);
        if (lane >= reach) mine += left;
    }
    if (lane == 31) warps[warp] = mine;
    float before = __shfl_up_sync(0xffffffff, mine, 1);
    if (lane == 0) before = 0.0f;
    __syncthreads();
#pragma unroll
    for (int w = 0; w < BLOCK / 32 - 1; ++w)
        if (w < warp) before += warps[w];
    return before;
}

// A warp for each tile. The last tile's total is never needed, so these are all full.
__global__ void total_tiles(const float* input, float* totals, int tiles) {
    int tile = (blockIdx.x * BLOCK + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (tile >= tiles) return;
    const float4* quads = reinterpret_cast<const float4*>(input + tile * TILE);
    float sum = 0.0f;
#pragma unroll
    for (int q = 0; q < TILE / 128; ++q) {
        float4 v = quads[q * 32 + lane];
        sum += (v.x + v.y) + (v.z + v.w);
    }
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_xor_sync(0xffffffff, sum, offset);
    if (lane == 0) totals[tile] = sum;
}

__global__ void scan_tiles(const float* input, float* output, const float* earlier, int N) {
    int i = blockIdx.x * TILE + 4 * threadIdx.x;
    float carry = blockIdx.x > 0 ? earlier[blockIdx.x - 1] : 0.0f;
    float4 v = load_four(input, i, N);
    v.y += v.x;
    v.z += v.y;
    v.w += v.z;
    carry += sum_before(v.w);
    v = {carry + v.x, carry + v.y, carry + v.z, carry + v.w};
    if (i + 4 <= N) {
        *reinterpret_cast<float4*>(output + i) = v;
    } else {
        if (i < N) output[i] = v.x;
        if (i + 1 < N) output[i + 1] = v.y;
        if (i + 2 < N) output[i + 2] = v.z;
    }
}

extern "C" void solve(const float* input, float* output, int N) {
    int full = (N - 1) / TILE;
    float* totals = nullptr;
    if (full > 0) {
        cudaMalloc(&totals, full * sizeof(float));
        total_tiles<<<(full * 32 + BLOCK - 1) / BLOCK, BLOCK>>>(input, totals, full);
        solve(totals, totals, full);
    }
    scan_tiles<<<full + 1, BLOCK>>>(input, output, totals, N);
    cudaFree(totals);
}
