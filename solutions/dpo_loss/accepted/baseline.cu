// One thread for each pair. Each block adds its own share of the mean.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

// -log(sigmoid(z)). The exponent is never positive, so expf cannot overflow.
__device__ float pair_loss(float z) { return fmaxf(-z, 0.0f) + log1pf(expf(-fabsf(z))); }

__global__ void loss(const float* chosen, const float* rejected, const float* chosen_ref,
                     const float* rejected_ref, float* output, float beta, int B) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    partial[t] = 0.0f;
    if (i < B) {
        float margin = chosen[i] - rejected[i], ref_margin = chosen_ref[i] - rejected_ref[i];
        partial[t] = pair_loss(beta * (margin - ref_margin));
    }
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(output, partial[0] / B);
}

extern "C" void solve(const float* chosen_logps, const float* rejected_logps,
                      const float* chosen_ref_logps, const float* rejected_ref_logps, float* output,
                      float beta, int B) {
    loss<<<(B + BLOCK - 1) / BLOCK, BLOCK>>>(chosen_logps, rejected_logps, chosen_ref_logps,
                                             rejected_ref_logps, output, beta, B);
}
