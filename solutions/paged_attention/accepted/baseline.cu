// A block for each sequence and head goes through the tokens in chunks. Thread t finds and scores
// token t of the chunk, and then sums column t of the values.
#include <cuda_runtime.h>
#include <math.h>

constexpr int PAGE = 16;
constexpr int BLOCK = 128;  // the tokens in a chunk, and the largest d

__global__ void attend(const float* Q, const float* K, const float* V, const int* page_table,
                       const int* lengths, float* output, int H, int d, int max_pages) {
    __shared__ float scores[BLOCK];
    __shared__ int starts[BLOCK];  // of each token's row in K and in V
    int t = threadIdx.x, head = blockIdx.x, sequence = blockIdx.y;
    int query = (sequence * H + head) * d, length = lengths[sequence];
    const int* pages = page_table + sequence * max_pages;
    float top = -INFINITY, total = 0.0f, sum = 0.0f;
    for (int first = 0; first < length; first += BLOCK) {
        int count = min(BLOCK, length - first), token = first + t;
        if (t < count) {
            int start = starts[t] = ((pages[token / PAGE] * H + head) * PAGE + token % PAGE) * d;
            float dot = 0.0f;
            for (int c = 0; c < d; ++c) dot += Q[query + c] * K[start + c];
            scores[t] = dot / sqrtf(d);
        }
        __syncthreads();
        if (t < d) {
            float old = top;
            for (int j = 0; j < count; ++j) top = fmaxf(top, scores[j]);
            float shrink = expf(old - top);
            total *= shrink;
            sum *= shrink;
            for (int j = 0; j < count; ++j) {
                float weight = expf(scores[j] - top);
                total += weight;
                sum += weight * V[starts[j] + t];
            }
        }
        __syncthreads();
    }
    if (t < d) output[query + t] = sum / total;
}

extern "C" void solve(const float* Q, const float* K, const float* V, const int* page_table,
                      const int* lengths, float* output, int B, int H, int d, int max_pages) {
    attend<<<dim3(H, B), BLOCK>>>(Q, K, V, page_table, lengths, output, H, d, max_pages);
}
