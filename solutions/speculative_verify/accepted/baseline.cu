// A thread for each sequence. It accepts what it can, adds up the weights, and walks to its token.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

__global__ void verify(const int* draft_tokens, const float* draft_probs, const float* target_probs,
                       const float* samples, int* output, int B, int T, int V) {
    int b = blockIdx.x * BLOCK + threadIdx.x;
    if (b >= B) return;
    samples += b * (T + 1);
    output += b * (T + 1);
    int accepted = 0;
    for (; accepted < T; ++accepted) {
        int token = draft_tokens[b * T + accepted], at = (b * T + accepted) * V + token;
        // A sample is below 1, so the ratio needs no cap.
        if (samples[accepted] >= target_probs[at] / draft_probs[at]) break;
        output[accepted] = token;
    }

    int row = (b * T + min(accepted, T - 1)) * V;
    const float *p = draft_probs + row, *q = target_probs + row;
    auto weight = [&](int v) { return accepted < T ? fmaxf(q[v] - p[v], 0.0f) : q[v]; };
    float total = 0.0f;
    for (int v = 0; v < V; ++v) total += weight(v);
    float point = samples[T] * total, sum = weight(0);
    int drawn = 0;
    while (sum < point && drawn < V - 1) sum += weight(++drawn);
    output[accepted] = drawn;
}

extern "C" void solve(const int* draft_tokens, const float* draft_probs, const float* target_probs,
                      const float* uniform_samples, int* output_tokens, int B, int T, int V) {
    verify<<<(B + BLOCK - 1) / BLOCK, BLOCK>>>(draft_tokens, draft_probs, target_probs,
                                               uniform_samples, output_tokens, B, T, V);
}
