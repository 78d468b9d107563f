// One thread for each element of C. The sum is an exact int, which is scaled once at the end.
#include <cuda_runtime.h>
#include <stdint.h>

__global__ void multiply(const int8_t* A, const int8_t* B, int8_t* C, int M, int N, int K,
                         float scale, int zero_a, int zero_b, int zero_c) {
    int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M || j >= N) return;
    int sum = 0;
    for (int k = 0; k < K; ++k) sum += (A[i * K + k] - zero_a) * (B[k * N + j] - zero_b);
    C[i * N + j] = min(max(__float2int_rn(sum * scale) + zero_c, -128), 127);
}

extern "C" void solve(const int8_t* A, const int8_t* B, int8_t* C, int M, int N, int K,
                      float scale_A, float scale_B, float scale_C, int zero_point_A,
                      int zero_point_B, int zero_point_C) {
    dim3 block(32, 8), grid((N + 31) / 32, (M + 7) / 8);
    multiply<<<grid, block>>>(A, B, C, M, N, K, scale_A * scale_B / scale_C, zero_point_A,
                              zero_point_B, zero_point_C);
}
