// 32 splits, in each of which every thread counts through all the keys.
#include <cuda_runtime.h>

__global__ void split(const unsigned* in, unsigned* out, int N, int bit) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    unsigned mine = in[i] >> bit & 1;
    int rank = 0;
    for (int j = 0; j < N; ++j) {
        unsigned other = in[j] >> bit & 1;
        rank += other < mine || (other == mine && j < i);
    }
    out[rank] = in[i];
}

extern "C" void solve(const unsigned int* input, unsigned int* output, int N) {
    unsigned* spare;
    cudaMalloc(&spare, N * sizeof(unsigned));
    for (int bit = 0; bit < 32; bit += 2) {
        split<<<(N + 255) / 256, 256>>>(bit ? output : input, spare, N, bit);
        split<<<(N + 255) / 256, 256>>>(spare, output, N, bit + 1);
    }
    cudaFree(spare);
}
