// A pair takes one load from shared memory, one rsqrtf and no division. Eight warps work on the
// same 32 bodies, each with its own part of every tile, so there are enough warps to fill the GPU.
#include <cuda_runtime.h>

constexpr int WARPS = 8, BLOCK = 32 * WARPS;
constexpr int PART = 64, TILE = PART * WARPS;

__global__ void add_pulls(const float* __restrict__ positions, const float* __restrict__ masses,
                          float* __restrict__ accelerations, int N, float squared_softening) {
    __shared__ float4 tile[TILE];  // w is the mass
    __shared__ float sums[WARPS][32 * 3];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int i = min(blockIdx.x * 32 + lane, N - 1);  // spare lanes must still reach the barriers
    float x = positions[3 * i], y = positions[3 * i + 1], z = positions[3 * i + 2];
    float ax = 0.0f, ay = 0.0f, az = 0.0f;

    for (int first = 0; first < N; first += TILE) {
        // Padding has no mass, so the inner loop needs no bounds check and can be unrolled.
        for (int t = threadIdx.x; t < TILE; t += BLOCK) {
            int j = min(first + t, N - 1);
            tile[t] = make_float4(positions[3 * j], positions[3 * j + 1], positions[3 * j + 2],
                                  first + t < N ? masses[j] : 0.0f);
        }
        __syncthreads();
#pragma unroll 16
        for (int t = 0; t < PART; ++t) {
            float4 other = tile[warp * PART + t];
            float dx = other.x - x, dy = other.y - y, dz = other.z - z;
            float inverse = rsqrtf(squared_softening + dx * dx + dy * dy + dz * dz);
            float pull = other.w * inverse * inverse * inverse;
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        __syncthreads();  // the next tile overwrites this one
    }

    sums[warp][3 * lane] = ax;
    sums[warp][3 * lane + 1] = ay;
    sums[warp][3 * lane + 2] = az;
    __syncthreads();
    int at = blockIdx.x * 32 * 3 + threadIdx.x;
    if (threadIdx.x >= 32 * 3 || at >= 3 * N) return;
    float total = 0.0f;
    for (int w = 0; w < WARPS; ++w) total += sums[w][threadIdx.x];
    accelerations[at] = total;
}

extern "C" void solve(const float* positions, const float* masses, float* accelerations, int N,
                      float softening) {
    add_pulls<<<(N + 31) / 32, BLOCK>>>(positions, masses, accelerations, N, softening * softening);
}
