// Mistake: the point itself is recognised by a distance of 0. That also skips another point at the
// same place, which is the nearest.
#include <cuda_runtime.h>

#include <cmath>

constexpr int BLOCK = 64;

__global__ void find_nearest(const float* points, int* indices, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= N) return;
    float x = points[3 * i], y = points[3 * i + 1], z = points[3 * i + 2], best = INFINITY;
    int nearest = 0;
    for (int j = 0; j < N; ++j) {
        float dx = points[3 * j] - x, dy = points[3 * j + 1] - y, dz = points[3 * j + 2] - z;
        float squared = dx * dx + dy * dy + dz * dz;
        if (squared > 0.0f && squared < best) {
            best = squared;
            nearest = j;
        }
    }
    indices[i] = nearest;
}

extern "C" void solve(const float* points, int* indices, int N) {
    find_nearest<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(points, indices, N);
}
