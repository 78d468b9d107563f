// Each thread moves four elements as one float4. Memory bandwidth is the only limit here. To reach
// it, enough bytes must be in transit to hide the latency of DRAM, and a 16-byte load requests four
// times as many as a 4-byte load. The baseline is already close, so the gain is small.
#include <cuda_runtime.h>

constexpr int BLOCK = 128;

__global__ void add(const float* __restrict__ A, const float* __restrict__ B, float* __restrict__ C,
                    int N) {
    int first = 4 * (blockIdx.x * BLOCK + threadIdx.x);
    if (first + 4 <= N) {
        // cudaMalloc aligns buffers to 256 bytes, so every fourth float is aligned for a float4.
        float4 a = *reinterpret_cast<const float4*>(A + first);
        float4 b = *reinterpret_cast<const float4*>(B + first);
        *reinterpret_cast<float4*>(C + first) =
            make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    } else {
        for (int i = first; i < N; ++i) C[i] = A[i] + B[i];  // the last one to three elements
    }
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N + 4 * BLOCK - 1) / (4 * BLOCK), BLOCK>>>(A, B, C, N);
}
