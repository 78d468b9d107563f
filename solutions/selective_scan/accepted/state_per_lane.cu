// Sixteen lanes share a channel, so there are 16 times more threads, and the state is in registers.
// The inputs of several steps are loaded together, so a thread waits for memory once for them all.
#include <cuda_runtime.h>

constexpr int BLOCK = 128;
constexpr int LANES = 16;  // for each channel

// Each lane holds STATES states, and loads STEPS steps at a time.
template <int STATES, int STEPS>
__global__ void scan_channels(const float* __restrict__ u, const float* __restrict__ delta,
                              const float* __restrict__ A, const float* __restrict__ B,
                              const float* __restrict__ C, const float* __restrict__ skip,
                              float* __restrict__ y, int seq_len, int d_model, int d_state) {
    // Spare lanes repeat the last channel or state, so that loads and shuffles need no branches.
    int channel = (blockIdx.x * BLOCK + threadIdx.x) / LANES, lane = threadIdx.x % LANES;
    int d = min(channel, d_model - 1), n[STATES];
    float h[STATES] = {}, rate[STATES], direct = skip[d];
    for (int s = 0; s < STATES; ++s) {
        n[s] = min(s * LANES + lane, d_state - 1);
        rate[s] = A[d * d_state + n[s]];
    }

    for (int first = 0; first < seq_len; first += STEPS) {
        float input[STEPS], step[STEPS], b[STEPS][STATES], c[STEPS][STATES];
#pragma unroll
        for (int i = 0; i < STEPS; ++i) {
            int token = blockIdx.y * seq_len + min(first + i, seq_len - 1);
            input[i] = u[token * d_model + d];
            step[i] = delta[token * d_model + d];
            for (int s = 0; s < STATES; ++s) {
                b[i][s] = B[token * d_state + n[s]];
                c[i][s] = C[token * d_state + n[s]];
            }
        }
        float result = 0.0f;  // lane i keeps the output of step i, so one store writes them all
#pragma unroll
        for (int i = 0; i < STEPS; ++i) {
            float sum = 0.0f;
            for (int s = 0; s < STATES; ++s) {
                h[s] = __expf(step[i] * rate[s]) * h[s] + step[i] * input[i] * b[i][s];
                if (s * LANES + lane < d_state) sum += c[i][s] * h[s];
            }
            for (int offset = LANES / 2; offset > 0; offset /= 2)
                sum += __shfl_xor_sync(0xffffffff, sum, offset);
            if (lane == i) result = sum + direct * input[i];
        }
        if (channel < d_model && lane < STEPS && first + lane < seq_len)
            y[(blockIdx.y * seq_len + first + lane) * d_model + d] = result;
    }
}

extern "C" void solve(const float* u, const float* delta, const float* A, const float* B,
                      const float* C, const float* skip, float* y, int batch, int seq_len,
                      int d_model, int d_state) {
    dim3 grid((d_model * LANES + BLOCK - 1) / BLOCK, batch);
    auto kernel = d_state <= LANES ? scan_channels<1, 16> : scan_channels<4, 4>;
    kernel<<<grid, BLOCK>>>(u, delta, A, B, C, skip, y, seq_len, d_model, d_state);
}
