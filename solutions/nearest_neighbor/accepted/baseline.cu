// A thread for each point, which compares it with every other point.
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
        if (j != i && squared < best) {
            best = squared;
            nearest = j;
        }
    }
    indices[i] = nearest;
}

extern "C" void solve(const float* points, int* indices, int N) {
    find_nearest<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(points, indices, N);
}
