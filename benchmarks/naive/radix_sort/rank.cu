// Each thread counts the keys that come before its own.
#include <cuda_runtime.h>

__global__ void place(const unsigned* in, unsigned* out, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    int rank = 0;
    for (int j = 0; j < N; ++j) rank += in[j] < in[i] || (in[j] == in[i] && j < i);
    out[rank] = in[i];
}

extern "C" void solve(const unsigned int* input, unsigned int* output, int N) {
    place<<<(N + 255) / 256, 256>>>(input, output, N);
}
