// Mistake: nothing is drawn. The likeliest token is always in the nucleus, but so are others.
#include <cuda_runtime.h>

__global__ void likeliest(const float* logits, int* sampled_token, int count) {
    int best = 0;
    for (int i = 1; i < count; ++i)
        if (logits[i] > logits[best]) best = i;
    *sampled_token = best;
}

extern "C" void solve(const float* logits, const float* p, const int* seed, int* sampled_token,
                      int vocab_size) {
    likeliest<<<1, 1>>>(logits, sampled_token, vocab_size);
}
