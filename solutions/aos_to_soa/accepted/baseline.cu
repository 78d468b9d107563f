// Consecutive threads read consecutive inputs, so the loads coalesce. The stores do not: a warp
// writes to 16 different arrays, only eight bytes to each.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int FIELDS = 16;

__global__ void separate(const float* records, float* fields, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N * FIELDS) fields[i % FIELDS * N + i / FIELDS] = records[i];
}

extern "C" void solve(const float* records, float* fields, int N) {
    separate<<<(N * FIELDS + BLOCK - 1) / BLOCK, BLOCK>>>(records, fields, N);
}
