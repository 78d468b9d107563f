// A launch for each element of the product.
#include <cuda_runtime.h>

__global__ void dot(const float* row, const float* column, float* out, int N, int K) {
    float sum = 0;
    for (int n = 0; n < N; ++n) sum += row[n] * column[n * K];
    *out = sum;
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    for (int m = 0; m < M; ++m)
        for (int k = 0; k < K; ++k) dot<<<1, 1>>>(A + m * N, B + k, C + m * K + k, N, K);
}
