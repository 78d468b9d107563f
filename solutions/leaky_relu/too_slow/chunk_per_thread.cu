// Giving each thread 32 consecutive elements suits a CPU's cache. On a GPU, it spreads each access
// of a warp over 32 sectors.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int CHUNK = 32;

__global__ void leaky_relu(const float* input, float* output, int N) {
    int first = (blockIdx.x * BLOCK + threadIdx.x) * CHUNK;
    for (int i = first; i < first + CHUNK && i < N; ++i) {
        float x = input[i];
        output[i] = x > 0.0f ? x : 0.01f * x;
    }
}

extern "C" void solve(const float* input, float* output, int N) {
    leaky_relu<<<(N + BLOCK * CHUNK - 1) / (BLOCK * CHUNK), BLOCK>>>(input, output, N);
}
