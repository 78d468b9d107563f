// Four warps share 128 elements and take one rule each. So a warp runs one loop with all its lanes,
// not four loops with eight lanes each. Together, the four warps still use every byte they fetch.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__device__ unsigned apply(int rule, unsigned x, int rounds) {
    if (rule == 0) {
        for (int r = 0; r < rounds; ++r) x = (x ^ (x >> 15)) * 2654435761u;
    } else if (rule == 1) {
        for (int r = 0; r < rounds; ++r) x = (x * x + 1) ^ (x >> 7);
    } else if (rule == 2) {
        for (int r = 0; r < rounds; ++r) x = (x ^ (x << 13)) + (x >> 5);
    } else {
        for (int r = 0; r < rounds; ++r) x = x * ((x >> 16) | 1) + 40503;
    }
    return x;
}

__global__ void scramble(const unsigned int* input, unsigned int* output, int N, int rounds) {
    int warp = (blockIdx.x * BLOCK + threadIdx.x) / 32, lane = threadIdx.x % 32;
    int rule = warp % 4;
    int i = warp / 4 * 128 + 4 * lane + rule;
    if (i < N) output[i] = apply(rule, input[i], rounds);
}

extern "C" void solve(const unsigned int* input, unsigned int* output, int N, int rounds) {
    scramble<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(input, output, N, rounds);
}
