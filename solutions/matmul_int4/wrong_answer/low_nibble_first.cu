// Mistake: the low four bits are taken for the first weight of each byte. They hold the second.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <stdint.h>

constexpr int SIDE = 16;

__global__ void multiply(const half* x, const uint8_t* w_q, const half* scales, half* y, int M,
                         int N, int K, int group_size) {
    int m = blockIdx.y * SIDE + threadIdx.y, n = blockIdx.x * SIDE + threadIdx.x;
    if (m >= M || n >= N) return;
    int groups = K / group_size;
    x += m * K;
    w_q += n * (K / 2);
    float sum = 0.0f;
    for (int group = 0; group < groups; ++group) {
        float part = 0.0f;
        for (int pair = 0; pair < group_size / 2; ++pair, x += 2) {
            int byte = *w_q++;
            int even = (byte & 15) - 8, odd = (byte >> 4) - 8;
            part += __half2float(x[0]) * even + __half2float(x[1]) * odd;
        }
        sum += part * __half2float(scales[n * groups + group]);
    }
    y[m * N + n] = __float2half(sum);
}

extern "C" void solve(const half* x, const uint8_t* w_q, const half* scales, half* y, int M, int N,
                      int K, int group_size) {
    dim3 grid((N + SIDE - 1) / SIDE, (M + SIDE - 1) / SIDE);
    multiply<<<grid, dim3(SIDE, SIDE)>>>(x, w_q, scales, y, M, N, K, group_size);
}
