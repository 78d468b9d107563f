// Mistake: an agent exactly 5 away counts as a neighbour.
#include <cuda_runtime.h>

constexpr int BLOCK = 64;
constexpr float RADIUS = 5.0f, STEERING = 0.05f;

__global__ void step(const float* agents, float* agents_next, int N) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= N) return;
    float x = agents[4 * i], y = agents[4 * i + 1], vx = agents[4 * i + 2], vy = agents[4 * i + 3];
    float sum_x = 0.0f, sum_y = 0.0f;
    int count = 0;
    for (int j = 0; j < N; ++j) {
        float dx = agents[4 * j] - x, dy = agents[4 * j + 1] - y;
        if (j != i && dx * dx + dy * dy <= RADIUS * RADIUS) {
            sum_x += agents[4 * j + 2];
            sum_y += agents[4 * j + 3];
            ++count;
        }
    }
    if (count > 0) {
        vx += STEERING * (sum_x / count - vx);
        vy += STEERING * (sum_y / count - vy);
    }
    agents_next[4 * i] = x + vx;
    agents_next[4 * i + 1] = y + vy;
    agents_next[4 * i + 2] = vx;
    agents_next[4 * i + 3] = vy;
}

extern "C" void solve(const float* agents, float* agents_next, int N) {
    step<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(agents, agents_next, N);
}
