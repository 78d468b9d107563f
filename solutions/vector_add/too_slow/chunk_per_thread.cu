// Each thread takes consecutive elements, as a CPU thread would. On a GPU that puts the lanes of a
// warp 128 bytes apart, so each access touches 32 sectors instead of 4.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int CHUNK = 32;

__global__ void add(const float* A, const float* B, float* C, int N) {
    int first = (blockIdx.x * BLOCK + threadIdx.x) * CHUNK;
    for (int i = first; i < first + CHUNK && i < N; ++i) C[i] = A[i] + B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N + BLOCK * CHUNK - 1) / (BLOCK * CHUNK), BLOCK>>>(A, B, C, N);
}
