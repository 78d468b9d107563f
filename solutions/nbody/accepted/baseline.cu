// A thread for each body, which reads all the bodies from global memory.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void add_pulls(const float* positions, const float* masses, float* accelerations, int N,
                          float softening) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= N) return;
    float x = positions[3 * i], y = positions[3 * i + 1], z = positions[3 * i + 2];
    float ax = 0.0f, ay = 0.0f, az = 0.0f;
    for (int j = 0; j < N; ++j) {
        float dx = positions[3 * j] - x;
        float dy = positions[3 * j + 1] - y;
        float dz = positions[3 * j + 2] - z;
        float s = dx * dx + dy * dy + dz * dz + softening * softening;
        float pull = masses[j] / (s * sqrtf(s));
        ax += pull * dx;
        ay += pull * dy;
        az += pull * dz;
    }
    accelerations[3 * i] = ax;
    accelerations[3 * i + 1] = ay;
    accelerations[3 * i + 2] = az;
}

extern "C" void solve(const float* positions, const float* masses, float* accelerations, int N,
                      float softening) {
    add_pulls<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(positions, masses, accelerations, N, softening);
}
