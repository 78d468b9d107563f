// Squaring, with a faster product. A block computes a 64 x 64 tile, and each thread keeps a 4 x 4
// patch of it in registers. Two loads from shared memory then supply 16 multiply-adds.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int TILE = 64;
constexpr int DEPTH = 32;  // there are few blocks to hide a wait for memory, so wait less often

__global__ void multiply(const float* A, const float* B, float* C, int N) {
    __shared__ __align__(16) float a_tile[DEPTH][TILE + 4], b_tile[DEPTH][TILE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int y = threadIdx.x / 16 * 4, x = threadIdx.x % 16 * 4;
    float sums[4][4] = {};
    for (int first = 0; first < N; first += DEPTH) {
#pragma unroll
        for (int pass = 0; pass < TILE * DEPTH / BLOCK; ++pass) {
            int at = pass * BLOCK + threadIdx.x;
            int i = top + at / DEPTH, k = first + at % DEPTH;
            a_tile[at % DEPTH][at / DEPTH] = i < N && k < N ? A[i * N + k] : 0.0f;
            int j = left + at % TILE;
            k = first + at / TILE;
            b_tile[at / TILE][at % TILE] = k < N && j < N ? B[k * N + j] : 0.0f;
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; ++k) {
            float4 a4 = *reinterpret_cast<float4*>(&a_tile[k][y]);
            float4 b4 = *reinterpret_cast<float4*>(&b_tile[k][x]);
            float a[] = {a4.x, a4.y, a4.z, a4.w}, b[] = {b4.x, b4.y, b4.z, b4.w};
            for (int r = 0; r < 4; ++r)
                for (int c = 0; c < 4; ++c) sums[r][c] += a[r] * b[c];
        }
        __syncthreads();
    }
#pragma unroll
    for (int r = 0; r < 4; ++r)
        for (int c = 0; c < 4; ++c)
            if (top + y + r < N && left + x + c < N)
                C[(top + y + r) * N + left + x + c] = sums[r][c];
}

extern "C" void solve(const float* input, float* output, int N, int P) {
    size_t bytes = sizeof(float) * N * N;
    float* scratch;
    cudaMalloc(&scratch, bytes);
    dim3 block(BLOCK), grid((N + TILE - 1) / TILE, (N + TILE - 1) / TILE);
    const float* power = input;
    auto multiply_by = [&](const float* factor) {
        float* target = power == output ? scratch : output;
        multiply<<<grid, block>>>(power, factor, target, N);
        power = target;
    };
    int highest = 0;
    while (P >> (highest + 1)) ++highest;
    for (int bit = highest - 1; bit >= 0; --bit) {
        multiply_by(power);
        if (P >> bit & 1) multiply_by(input);
    }
    if (power != output) cudaMemcpy(output, power, bytes, cudaMemcpyDeviceToDevice);
    cudaFree(scratch);
}
