// Like the baseline, but with a cheaper scan inside the block. A thread combines four elements in
// registers. A warp shuffles only the sums, because one vote tells each lane where its segment
// starts. So 1024 elements need one barrier. The baseline needs 17 barriers for 256 elements.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int TILE = 4 * BLOCK;

// Describes a range of elements: whether a segment starts in it, and the sum since the last start.
// If no segment starts in it, the sum covers the whole range.
struct Stretch {
    float sum;
    int starts;
};

__device__ Stretch join(Stretch left, Stretch right) {
    return {right.starts ? right.sum : left.sum + right.sum, left.starts | right.starts};
}

// Loads four elements, and returns them combined.
__device__ Stretch load_four(const float* values, const int* flags, int i, int N,
                             Stretch (&held)[4]) {
    if (i + 4 <= N) {
        float4 v = *reinterpret_cast<const float4*>(values + i);
        int4 f = *reinterpret_cast<const int4*>(flags + i);
        held[0] = {v.x, f.x}, held[1] = {v.y, f.y}, held[2] = {v.z, f.z}, held[3] = {v.w, f.w};
    } else {
#pragma unroll
        for (int e = 0; e < 4; ++e)
            held[e] = i + e < N ? Stretch{values[i + e], flags[i + e]} : Stretch{0.0f, 0};
    }
    return join(join(held[0], held[1]), join(held[2], held[3]));
}

// Combines `mine` over the threads before this one.
__device__ Stretch join_before(Stretch mine) {
    __shared__ Stretch warps[BLOCK / 32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    unsigned starts = __ballot_sync(0xffffffff, mine.starts);
    int room = min(lane, __clz(starts << (31 - lane)));  // lanes back to the nearest start
    float sum = mine.sum;
    for (int reach = 1; reach < 32; reach *= 2) {
        float left = __shfl_up_sync(0xffffffff, sum, reach);
        if (reach <= room) sum += left;
    }
    if (lane == 31) warps[warp] = {sum, starts != 0};
    sum = __shfl_up_sync(0xffffffff, sum, 1);
    Stretch before = {lane > 0 ? sum : 0.0f, (starts & ((1u << lane) - 1)) != 0};
    __syncthreads();
    for (int w = warp - 1; w >= 0 && !before.starts; --w) before = join(warps[w], before);
    return before;
}

__global__ void summarize(const float* values, const int* flags, float* sums, int* starts, int N) {
    Stretch held[4];
    Stretch mine = load_four(values, flags, blockIdx.x * TILE + 4 * threadIdx.x, N, held);
    Stretch all = join(join_before(mine), mine);
    if (threadIdx.x == BLOCK - 1) {
        sums[blockIdx.x] = all.sum;
        starts[blockIdx.x] = all.starts;
    }
}

// A flagged element gives 0. A tile with a flag still needs the carry, up to its first flag.
__global__ void finish(const float* values, const int* flags, const float* arriving, float* output,
                       int N, bool of_elements) {
    int i = blockIdx.x * TILE + 4 * threadIdx.x;
    Stretch held[4], before = {blockIdx.x > 0 ? arriving[blockIdx.x] : 0.0f, 0};
    before = join(before, join_before(load_four(values, flags, i, N, held)));
    float sums[4];
#pragma unroll
    for (int e = 0; e < 4; ++e) {
        sums[e] = of_elements && held[e].starts ? 0.0f : before.sum;
        before = join(before, held[e]);
    }
    if (i + 4 <= N) {
        *reinterpret_cast<float4*>(output + i) = {sums[0], sums[1], sums[2], sums[3]};
    } else {
#pragma unroll
        for (int e = 0; e < 3; ++e)
            if (i + e < N) output[i + e] = sums[e];
    }
}

void scan(const float* values, const int* flags, float* output, int N, bool of_elements) {
    int tiles = (N + TILE - 1) / TILE;
    float* sums;
    int* starts;
    cudaMalloc(&sums, tiles * sizeof(float));
    cudaMalloc(&starts, tiles * sizeof(int));
    if (tiles > 1) {
        summarize<<<tiles, BLOCK>>>(values, flags, sums, starts, N);
        scan(sums, starts, sums, tiles, false);
    }
    finish<<<tiles, BLOCK>>>(values, flags, sums, output, N, of_elements);
    cudaFree(sums);
    cudaFree(starts);
}

extern "C" void solve(const float* values, const int* flags, float* output, int N) {
    scan(values, flags, output, N, true);
}
