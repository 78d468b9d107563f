// One thread makes 32 stable splits.
#include <cuda_runtime.h>

__global__ void split(const unsigned* in, unsigned* out, int N, int bit) {
    int next = 0;
    for (unsigned digit = 0; digit < 2; ++digit)
        for (int i = 0; i < N; ++i)
            if ((in[i] >> bit & 1) == digit) out[next++] = in[i];
}

extern "C" void solve(const unsigned int* input, unsigned int* output, int N) {
    unsigned* spare;
    cudaMalloc(&spare, N * sizeof(unsigned));
    for (int bit = 0; bit < 32; bit += 2) {
        split<<<1, 1>>>(bit ? output : input, spare, N, bit);
        split<<<1, 1>>>(spare, output, N, bit + 1);
    }
    cudaFree(spare);
}
