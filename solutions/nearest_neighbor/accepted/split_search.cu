// Eight warps search for the same 32 points, each in its own part of every tile. That gives the GPU
// eight times more warps to switch between. A candidate is one 16-byte load from shared memory.
#include <cuda_runtime.h>

#include <cmath>

constexpr int WARPS = 8, BLOCK = 32 * WARPS;
constexpr int PART = 64, TILE = PART * WARPS;

__global__ void find_nearest(const float* __restrict__ points, int* __restrict__ indices, int N) {
    __shared__ float4 tile[TILE];
    __shared__ float best_of[WARPS][32];
    __shared__ int nearest_of[WARPS][32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int i = min(blockIdx.x * 32 + lane, N - 1);  // spare lanes must still reach the barriers
    float x = points[3 * i], y = points[3 * i + 1], z = points[3 * i + 2], best = INFINITY;
    int nearest = 0;

    for (int first = 0; first < N; first += TILE) {
        // Padding that is infinitely far away never wins, so the inner loop needs no bounds check.
        for (int t = threadIdx.x; t < TILE; t += BLOCK) {
            int j = first + t;
            tile[t] = j < N ? make_float4(points[3 * j], points[3 * j + 1], points[3 * j + 2], 0.0f)
                            : make_float4(INFINITY, 0.0f, 0.0f, 0.0f);
        }
        __syncthreads();
        // Within a part, places are constants of the unrolled loop, and cost no arithmetic.
        int start = first + warp * PART, own_place = i - start, best_place = -1;
#pragma unroll
        for (int place = 0; place < PART; ++place) {
            float4 other = tile[warp * PART + place];
            float dx = other.x - x, dy = other.y - y, dz = other.z - z;
            float squared = dx * dx + dy * dy + dz * dz;
            if (place != own_place && squared < best) {
                best = squared;
                best_place = place;
            }
        }
        if (best_place >= 0) nearest = start + best_place;
        __syncthreads();  // the next tile overwrites this one
    }

    best_of[warp][lane] = best;
    nearest_of[warp][lane] = nearest;
    __syncthreads();
    if (warp > 0 || blockIdx.x * 32 + lane >= N) return;
    for (int w = 1; w < WARPS; ++w) {
        float squared = best_of[w][lane];
        int j = nearest_of[w][lane];
        if (squared < best || (squared == best && j < nearest)) {
            best = squared;
            nearest = j;
        }
    }
    indices[i] = nearest;
}

extern "C" void solve(const float* points, int* indices, int N) {
    find_nearest<<<(N + 31) / 32, BLOCK>>>(points, indices, N);
}
