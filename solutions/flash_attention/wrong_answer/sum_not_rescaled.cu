// Mistake: when the maximum rises, the total of the weights is scaled down, but the weighted sum is
// not. Early keys then get too much weight. The bug needs more than one chunk of keys to show.
#include <cuda_runtime.h>
#include <math.h>

constexpr int BLOCK = 64;  // the keys in a chunk, and the largest d

__global__ void attend(const float* Q, const float* K, const float* V, float* output, int N,
                       int d) {
    __shared__ float scores[BLOCK];
    int t = threadIdx.x, query = blockIdx.y * N + blockIdx.x;
    K += blockIdx.y * N * d;
    V += blockIdx.y * N * d;
    float top = -INFINITY, total = 0.0f, sum = 0.0f;
    for (int first = 0; first < N; first += BLOCK) {
        int count = min(BLOCK, N - first);
        if (t < count) {
            float dot = 0.0f;
            for (int c = 0; c < d; ++c) dot += Q[query * d + c] * K[(first + t) * d + c];
            scores[t] = dot / sqrtf(d);
        }
        __syncthreads();
        if (t < d) {
            float old = top;
            for (int j = 0; j < count; ++j) top = fmaxf(top, scores[j]);
            float shrink = expf(old - top);
            total *= shrink;
            for (int j = 0; j < count; ++j) {
                float weight = expf(scores[j] - top);
                total += weight;
                sum += weight * V[(first + j) * d + t];
            }
        }
        __syncthreads();
    }
    if (t < d) output[query * d + t] = sum / total;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int H, int N,
                      int d) {
    attend<<<dim3(N, H), BLOCK>>>(Q, K, V, output, N, d);
}
