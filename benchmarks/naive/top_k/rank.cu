// Each thread counts the elements that beat its own.
#include <cuda_runtime.h>

__global__ void place(const float* in, float* out, int N, int k) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    int rank = 0;
    for (int j = 0; j < N; ++j) rank += in[j] > in[i] || (in[j] == in[i] && j < i);
    if (rank < k) out[rank] = in[i];
}

extern "C" void solve(const float* input, float* output, int N, int k) {
    place<<<(N + 255) / 256, 256>>>(input, output, N, k);
}
