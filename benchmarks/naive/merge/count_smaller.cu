// Each thread counts through the other array to find its element's place.
#include <cuda_runtime.h>

__global__ void place(const float* own, const float* other, float* C, int M, int N, bool ties) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M) return;
    int before = 0;
    for (int j = 0; j < N; ++j) before += other[j] < own[i] || (ties && other[j] == own[i]);
    C[i + before] = own[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
    place<<<(M + 255) / 256, 256>>>(A, B, C, M, N, false);
    place<<<(N + 255) / 256, 256>>>(B, A, C, N, M, true);
}
