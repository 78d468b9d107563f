// A thread for each token. It searches the row k times, for the largest logit below the last one.
#include <cuda_runtime.h>

#include <cmath>

constexpr int BLOCK = 64;

__global__ void choose_experts(const float* logits, float* weights, int* indices, int M, int E,
                               int k) {
    int token = blockIdx.x * BLOCK + threadIdx.x;
    if (token >= M) return;
    logits += token * E;
    weights += token * k;
    indices += token * k;
    float previous = INFINITY, largest = 0.0f, total = 0.0f;
    for (int rank = 0; rank < k; ++rank) {
        float best = -INFINITY;
        int expert = 0;
        for (int e = 0; e < E; ++e) {
            float logit = logits[e];
            if (logit < previous && logit > best) {
                best = logit;
                expert = e;
            }
        }
        if (rank == 0) largest = best;
        indices[rank] = expert;
        weights[rank] = expf(best - largest);
        total += weights[rank];
        previous = best;
    }
    for (int rank = 0; rank < k; ++rank) weights[rank] /= total;
}

extern "C" void solve(const float* logits, float* topk_weights, int* topk_indices, int M, int E,
                      int k) {
    choose_experts<<<(M + BLOCK - 1) / BLOCK, BLOCK>>>(logits, topk_weights, topk_indices, M, E, k);
}
