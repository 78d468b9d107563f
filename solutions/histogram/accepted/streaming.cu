// With the atomics in shared memory, what is left is to read the input at full speed. Each thread
// has four 16-byte loads in flight. There are only as many blocks as the GPU holds at once, so the
// bins are cleared and merged a few hundred times instead of thousands.
#include <cuda_runtime.h>

constexpr int BLOCK = 1024;
constexpr int RESIDENT_BLOCKS = 2;       // on one multiprocessor
constexpr int QUADS = 4;                 // int4 loads that each thread has in flight
constexpr int SPAN = 4 * QUADS * BLOCK;  // elements that a block takes at a time
constexpr int MAX_BINS = 1024;

__global__ void __launch_bounds__(BLOCK, RESIDENT_BLOCKS)
    count_values(const int* __restrict__ input, int* histogram, int N, int num_bins) {
    __shared__ int bins[MAX_BINS];
    for (int b = threadIdx.x; b < num_bins; b += BLOCK) bins[b] = 0;
    __syncthreads();

    const int spans = N / SPAN;
    for (int span = blockIdx.x; span < spans; span += gridDim.x) {
        const int4* quads = reinterpret_cast<const int4*>(input + span * SPAN);
        int4 v[QUADS];
#pragma unroll
        for (int q = 0; q < QUADS; ++q) v[q] = quads[q * BLOCK + threadIdx.x];
#pragma unroll
        for (int q = 0; q < QUADS; ++q) {
            atomicAdd(&bins[v[q].x], 1);
            atomicAdd(&bins[v[q].y], 1);
            atomicAdd(&bins[v[q].z], 1);
            atomicAdd(&bins[v[q].w], 1);
        }
    }
    // The elements after the last whole span.
    for (int i = spans * SPAN + blockIdx.x * BLOCK + threadIdx.x; i < N; i += gridDim.x * BLOCK)
        atomicAdd(&bins[input[i]], 1);
    __syncthreads();

    for (int b = threadIdx.x; b < num_bins; b += BLOCK)
        if (bins[b]) atomicAdd(&histogram[b], bins[b]);
}

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    int multiprocessors;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    const int blocks = min(RESIDENT_BLOCKS * multiprocessors, (N + SPAN - 1) / SPAN);
    count_values<<<blocks, BLOCK>>>(input, histogram, N, num_bins);
}
