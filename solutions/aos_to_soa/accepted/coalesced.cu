// A block reads its records in storage order into shared memory, and then writes each field to
// consecutive addresses. Both the loads and the stores coalesce. The strided accesses go to shared
// memory, where they are cheap.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int FIELDS = 16;

__global__ void separate(const float* records, float* fields, int N) {
    __shared__ float tile[BLOCK][FIELDS + 1];  // an odd width puts a column in 32 different banks
    int first = blockIdx.x * BLOCK;
    int count = min(BLOCK, N - first);
    float loaded[FIELDS];  // start all the loads before waiting for the first
#pragma unroll
    for (int step = 0; step < FIELDS; ++step) {
        int at = step * BLOCK + threadIdx.x;
        loaded[step] = at < count * FIELDS ? records[first * FIELDS + at] : 0.0f;
    }
#pragma unroll
    for (int step = 0; step < FIELDS; ++step) {
        int at = step * BLOCK + threadIdx.x;
        tile[at / FIELDS][at % FIELDS] = loaded[step];
    }
    __syncthreads();
    if (threadIdx.x >= count) return;
    for (int f = 0; f < FIELDS; ++f) fields[f * N + first + threadIdx.x] = tile[threadIdx.x][f];
}

extern "C" void solve(const float* records, float* fields, int N) {
    separate<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(records, fields, N);
}
