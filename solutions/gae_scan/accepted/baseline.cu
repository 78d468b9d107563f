// A thread for each row, which takes the steps from the last to the first.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void scan_rows(const float* rewards, const float* values, float* advantages, float gamma,
                          float lam, int B, int S) {
    int row = blockIdx.x * BLOCK + threadIdx.x;
    if (row >= B) return;
    float next_value = 0.0f, advantage = 0.0f;
    for (int i = (row + 1) * S - 1; i >= row * S; --i) {
        float value = values[i], delta = rewards[i] + gamma * next_value - value;
        advantage = delta + gamma * lam * advantage;
        advantages[i] = advantage;
        next_value = value;
    }
}

extern "C" void solve(const float* rewards, const float* values, float* advantages, float gamma,
                      float lam, int B, int S) {
    scan_rows<<<(B + BLOCK - 1) / BLOCK, BLOCK>>>(rewards, values, advantages, gamma, lam, B, S);
}
