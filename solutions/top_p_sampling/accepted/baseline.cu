// One block, and no sort. A binary search finds the smallest weight that is in the nucleus.
#include <cuda_runtime.h>

#include <cmath>

constexpr int BLOCK = 128;

// Combines one value from each thread, and gives every thread the result.
template <typename Combine>
__device__ float block_reduce(float mine, Combine combine) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    partial[t] = mine;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] = combine(partial[t], partial[t + half]);
        __syncthreads();
    }
    float result = partial[0];
    __syncthreads();  // the next call overwrites it
    return result;
}

// The sum of this thread's weights that are at least `cutoff`.
__device__ float my_share(const float* weights, int count, float cutoff) {
    float sum = 0.0f;
    for (int i = threadIdx.x; i < count; i += BLOCK)
        if (weights[i] >= cutoff) sum += weights[i];
    return sum;
}

// A number in [0, 1). The multiplications make neighbouring seeds give unrelated numbers.
__device__ float random_from(unsigned seed) {
    for (int round = 0; round < 3; ++round) seed = (seed ^ seed >> 15) * 2654435761u + 1;
    return (seed >> 8) / 16777216.0f;
}

__global__ void sample(const float* logits, const float* p, const int* seed, float* weights,
                       int* sampled_token, int count) {
    auto larger = [](float a, float b) { return fmaxf(a, b); };
    auto plus = [](float a, float b) { return a + b; };
    float largest = -INFINITY;
    for (int i = threadIdx.x; i < count; i += BLOCK) largest = fmaxf(largest, logits[i]);
    largest = block_reduce(largest, larger);
    for (int i = threadIdx.x; i < count; i += BLOCK) weights[i] = expf(logits[i] - largest);
    float needed = *p * block_reduce(my_share(weights, count, 0.0f), plus);

    // Positive floats have the order of their bits, and a weight of at most 1 uses the lowest 30.
    float cutoff = 0.0f;
    for (int bit = 1 << 29; bit > 0; bit /= 2) {
        float tried = __int_as_float(__float_as_int(cutoff) | bit);
        if (block_reduce(my_share(weights, count, tried), plus) >= needed) cutoff = tried;
    }

    __shared__ float shares[BLOCK];
    shares[threadIdx.x] = my_share(weights, count, cutoff);
    float total = block_reduce(shares[threadIdx.x], plus);
    if (threadIdx.x > 0) return;

    // First find the thread whose share holds the random point, and then the token. If rounding
    // puts the point beyond the end, each search keeps its last candidate.
    float point = random_from(*seed) * total;
    int owner = 0;
    for (int t = 0; t < BLOCK && point >= 0.0f; ++t) {
        if (shares[t] > 0.0f) owner = t;
        point -= shares[t];
    }
    point += shares[owner];
    for (int i = owner; i < count && point >= 0.0f; i += BLOCK) {
        if (weights[i] < cutoff) continue;
        *sampled_token = i;
        point -= weights[i];
    }
}

extern "C" void solve(const float* logits, const float* p, const int* seed, int* sampled_token,
                      int vocab_size) {
    float* weights;
    cudaMalloc(&weights, vocab_size * sizeof(float));
    sample<<<1, BLOCK>>>(logits, p, seed, weights, sampled_token, vocab_size);
    cudaFree(weights);
}
