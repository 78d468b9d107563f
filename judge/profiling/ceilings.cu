// Measures what a card can sustain, for the roofline of `judge profile`.
#include <cuda_runtime.h>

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

// Stores GB/s, counting bytes read and written, and then GFLOP/s. Returns a CUDA error code.
extern "C" int solve(double* ceilings) {
    size_t spare = 0, total = 0;
    int multiprocessors = 0;
    cudaMemGetInfo(&spare, &total);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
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
    cudaFree(memory);
    return cudaGetLastError();
}
