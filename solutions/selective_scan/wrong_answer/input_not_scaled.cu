// Mistake: delta is used only in the exponential. The new input must be multiplied by it too.
#include <cuda_runtime.h>

constexpr int BLOCK = 128;
constexpr int MOST_STATES = 64;

__global__ void scan_channels(const float* u, const float* delta, const float* A, const float* B,
                              const float* C, const float* skip, float* y, int seq_len, int d_model,
                              int d_state) {
    int d = blockIdx.x * BLOCK + threadIdx.x;
    if (d >= d_model) return;
    float h[MOST_STATES];
    for (int n = 0; n < d_state; ++n) h[n] = 0.0f;
    for (int t = 0; t < seq_len; ++t) {
        int token = blockIdx.y * seq_len + t;
        float input = u[token * d_model + d], step = delta[token * d_model + d];
        float sum = skip[d] * input;
        for (int n = 0; n < d_state; ++n) {
            h[n] = expf(step * A[d * d_state + n]) * h[n] + input * B[token * d_state + n];
            sum += C[token * d_state + n] * h[n];
        }
        y[token * d_model + d] = sum;
    }
}

extern "C" void solve(const float* u, const float* delta, const float* A, const float* B,
                      const float* C, const float* skip, float* y, int batch, int seq_len,
                      int d_model, int d_state) {
    dim3 grid((d_model + BLOCK - 1) / BLOCK, batch);
    scan_channels<<<grid, BLOCK>>>(u, delta, A, B, C, skip, y, seq_len, d_model, d_state);
}
