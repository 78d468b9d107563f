// Measures what a card can sustain, for the roofline of `judge profile`.
#include <cuda_runtime.h>
#include <mma.h>

#include <algorithm>
#include <cmath>

constexpr int CHAINS = 8, STEPS = 16384, BLOCK = 256, BLOCKS_EACH = 16;

// Independent chains of multiply-adds, so that a scheduler always has one ready.
__global__ void multiply_add(float* sink, float factor) {
    float chains[CHAINS];
    for (int c = 0; c < CHAINS; ++c) chains[c] = threadIdx.x + c;
#pragma unroll 32
    for (int step = 0; step < STEPS; ++step) {
        for (int c = 0; c < CHAINS; ++c) chains[c] = fmaf(chains[c], factor, 1.0f);
    }
    float sum = 0.0f;
    for (int c = 0; c < CHAINS; ++c) sum += chains[c];
    if (sum < 0.0f) *sink = sum;  // never true, but the compiler cannot know
}

constexpr int PRODUCTS = STEPS / 16, READS = STEPS / 16;

__global__ void matrix_products(float* sink) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, col_major> b;
    fragment<accumulator, 16, 16, 16, float> sums[CHAINS];
    fill_fragment(a, __float2half(threadIdx.x % 2));
    fill_fragment(b, __float2half(threadIdx.x % 3));
    for (int c = 0; c < CHAINS; ++c) fill_fragment(sums[c], c);
    for (int step = 0; step < PRODUCTS; ++step) {
        for (int c = 0; c < CHAINS; ++c) mma_sync(sums[c], a, b, sums[c]);
    }
    float sum = 0.0f;
    for (int c = 0; c < CHAINS; ++c) {
        for (const float part : sums[c].x) sum += part;
    }
    if (sum < 0.0f) *sink = sum;
}

// Every block goes round the same `count` values, a power of two that fits in L2, and bypasses L1.
__global__ void read_l2(uint4* values, unsigned count) {
    unsigned bits = 0, at = blockIdx.x * 97 * BLOCK + threadIdx.x;
#pragma unroll 8
    for (int step = 0; step < READS; ++step, at += BLOCK) {
        const uint4 four = __ldcg(values + (at & (count - 1)));
        bits |= four.x | four.y | four.z | four.w;
    }
    if (bits == 1) values->x = bits;  // never true of the bytes that solve puts there
}

__global__ void read_shared(unsigned* sink) {
    __shared__ volatile unsigned values[BLOCK];
    values[threadIdx.x] = 2 * threadIdx.x;
    unsigned bits = 0;
#pragma unroll 32
    for (int step = 0; step < STEPS; ++step) bits |= values[threadIdx.x];
    if (bits == 1) *sink = bits;
}

template <typename Work>
double best_nanoseconds(Work work) {
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    float best = INFINITY, milliseconds = INFINITY;
    for (int attempt = 0; attempt < 10; ++attempt) {
        cudaEventRecord(start);
        work();
        cudaEventRecord(end);
        cudaEventSynchronize(end);
        cudaEventElapsedTime(&milliseconds, start, end);
        best = std::min(best, milliseconds);
    }
    return best * 1e6;
}

// Stores the fields of Ceilings in ceilings.py, in their order. Returns a CUDA error code.
extern "C" int solve(double* ceilings) {
    size_t spare = 0, total = 0;
    int multiprocessors = 0, l2_bytes = 0;
    cudaMemGetInfo(&spare, &total);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaDeviceGetAttribute(&l2_bytes, cudaDevAttrL2CacheSize, 0);
    const size_t half = std::min<size_t>(spare / 4 >> 20, 1024) << 20;
    char* memory;
    if (const cudaError_t error = cudaMalloc(&memory, 2 * half)) return error;
    cudaMemset(memory, 0x5A, half);
    ceilings[0] = 2.0 * half / best_nanoseconds([&] {
                      cudaMemcpyAsync(memory + half, memory, half, cudaMemcpyDeviceToDevice);
                  });
    const int blocks = multiprocessors * BLOCKS_EACH;
    ceilings[1] = 2.0 * CHAINS * STEPS * BLOCK * blocks /
                  best_nanoseconds([&] { multiply_add<<<blocks, BLOCK>>>((float*)memory, 0.5f); });
    const double threads = double(BLOCK) * blocks;
    ceilings[2] = 2.0 * 16 * 16 * 16 * CHAINS * PRODUCTS * threads / 32 /
                  best_nanoseconds([&] { matrix_products<<<blocks, BLOCK>>>((float*)memory); });
    unsigned count = BLOCK;
    while (2 * count * sizeof(uint4) <= std::min<size_t>(l2_bytes / 4, half)) count *= 2;
    ceilings[3] = sizeof(uint4) * READS * threads /
                  best_nanoseconds([&] { read_l2<<<blocks, BLOCK>>>((uint4*)memory, count); });
    ceilings[4] = sizeof(unsigned) * STEPS * threads /
                  best_nanoseconds([&] { read_shared<<<blocks, BLOCK>>>((unsigned*)memory); });
    cudaFree(memory);
    return cudaGetLastError();
}
