// Each thread moves 16 pixels with one load or store. With one byte for each thread, too few bytes
// are in flight to keep memory busy.
#include <cuda_runtime.h>

constexpr int LEVELS = 256;
constexpr int BLOCK = 256;
constexpr int LOADS = 4;                  // of 16 pixels, that each thread has in flight
constexpr int SPAN = 16 * LOADS * BLOCK;  // pixels that a block takes at a time
constexpr int COUNTING_BLOCKS = 1024;     // about as many as a large GPU holds at once
static_assert(BLOCK == LEVELS, "each thread looks after one level");

__device__ void load_span(const unsigned char* span, uint4 (&pixels)[LOADS]) {
#pragma unroll
    for (int k = 0; k < LOADS; ++k)
        pixels[k] = reinterpret_cast<const uint4*>(span)[k * BLOCK + threadIdx.x];
}

__device__ void count_four(unsigned four, int* bins) {
#pragma unroll
    for (int shift = 0; shift < 32; shift += 8) atomicAdd(&bins[four >> shift & 255], 1);
}

__global__ void count_levels(const unsigned char* __restrict__ input, int* counts, int N) {
    __shared__ int bins[LEVELS];
    const int t = threadIdx.x;
    bins[t] = 0;
    __syncthreads();
    for (int first = blockIdx.x * SPAN; first < N; first += gridDim.x * SPAN) {
        if (first + SPAN > N) {  // the pixels after the last whole span
            for (int i = first + t; i < N; i += BLOCK) atomicAdd(&bins[input[i]], 1);
            break;
        }
        uint4 pixels[LOADS];
        load_span(input + first, pixels);
#pragma unroll
        for (int k = 0; k < LOADS; ++k) {
            count_four(pixels[k].x, bins);
            count_four(pixels[k].y, bins);
            count_four(pixels[k].z, bins);
            count_four(pixels[k].w, bins);
        }
    }
    __syncthreads();
    if (bins[t]) atomicAdd(&counts[t], bins[t]);
}

// One block, with a thread for each level.
__global__ void make_table(const int* counts, unsigned char* table, int N) {
    __shared__ int cdf[LEVELS];
    __shared__ int darkest;  // how many pixels have the lowest level that occurs
    int level = threadIdx.x, count = counts[level];
    cdf[level] = count;
    __syncthreads();
    for (int distance = 1; distance < LEVELS; distance *= 2) {
        int earlier = level >= distance ? cdf[level - distance] : 0;
        __syncthreads();
        cdf[level] += earlier;
        __syncthreads();
    }
    if (count > 0 && cdf[level] == count) darkest = count;
    __syncthreads();

    long long rest = N - darkest, above = max(cdf[level] - darkest, 0);  // 255 * N overflows an int
    table[level] = rest == 0 ? level : (255 * above + rest / 2) / rest;
}

__device__ unsigned map_four(unsigned four, const unsigned char* levels) {
    unsigned mapped = 0;
#pragma unroll
    for (int shift = 0; shift < 32; shift += 8)
        mapped |= unsigned(levels[four >> shift & 255]) << shift;
    return mapped;
}

__global__ void apply_table(const unsigned char* __restrict__ input,
                            const unsigned char* __restrict__ table,
                            unsigned char* __restrict__ output, int N) {
    // As bytes, the table has only two words in each bank, so a lookup takes at most two passes.
    __shared__ unsigned char levels[LEVELS];
    const int t = threadIdx.x, first = blockIdx.x * SPAN;
    levels[t] = table[t];
    __syncthreads();
    if (first + SPAN > N) {
        for (int i = first + t; i < N; i += BLOCK) output[i] = levels[input[i]];
        return;
    }
    uint4 pixels[LOADS];
    load_span(input + first, pixels);
#pragma unroll
    for (int k = 0; k < LOADS; ++k)
        reinterpret_cast<uint4*>(output + first)[k * BLOCK + t] =
            make_uint4(map_four(pixels[k].x, levels), map_four(pixels[k].y, levels),
                       map_four(pixels[k].z, levels), map_four(pixels[k].w, levels));
}

extern "C" void solve(const unsigned char* input, unsigned char* output, int N) {
    int* counts;
    cudaMalloc(&counts, LEVELS * sizeof(int) + LEVELS);
    unsigned char* table = reinterpret_cast<unsigned char*>(counts + LEVELS);
    cudaMemset(counts, 0, LEVELS * sizeof(int));
    const int spans = (N + SPAN - 1) / SPAN;
    count_levels<<<min(spans, COUNTING_BLOCKS), BLOCK>>>(input, counts, N);
    make_table<<<1, LEVELS>>>(counts, table, N);
    apply_table<<<spans, BLOCK>>>(input, table, output, N);
    cudaFree(counts);
}
