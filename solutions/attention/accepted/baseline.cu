// The three formulas as three kernels, with the M x N scores in memory between them.
#include <cuda_runtime.h>
#include <float.h>

constexpr int ROW_THREADS = 128;
constexpr int SIDE = 16;

// Combines one value from each thread, and gives every thread the result.
template <typename Op>
__device__ float across_block(float mine, Op combine) {
    __shared__ float partial[ROW_THREADS];
    int t = threadIdx.x;
    partial[t] = mine;
    __syncthreads();
    for (int half = ROW_THREADS / 2; half > 0; half /= 2) {
        if (t < half) partial[t] = combine(partial[t], partial[t + half]);
        __syncthreads();
    }
    return partial[0];  // each Op has its own array, so no barrier is needed after this
}

// The block turns the first `count` scores of `row` into weights.
__device__ void softmax(float* row, int count) {
    float top = -FLT_MAX, sum = 0.0f;
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) top = fmaxf(top, row[j]);
    top = across_block(top, [](float a, float b) { return fmaxf(a, b); });
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) sum += expf(row[j] - top);
    sum = across_block(sum, [](float a, float b) { return a + b; });
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) row[j] = expf(row[j] - top) / sum;
}

__global__ void find_scores(const float* Q, const float* K, float* scores, int M, int N, int d) {
    int i = blockIdx.y * SIDE + threadIdx.y, j = blockIdx.x * SIDE + threadIdx.x;
    if (i >= M || j >= N) return;
    float sum = 0.0f;
    for (int c = 0; c < d; ++c) sum += Q[i * d + c] * K[j * d + c];
    scores[i * N + j] = sum / sqrtf(d);
}

__global__ void find_weights(float* scores, int N) { softmax(scores + blockIdx.x * N, N); }

__global__ void average_values(const float* weights, const float* V, float* output, int M, int N,
                               int d) {
    int i = blockIdx.y * SIDE + threadIdx.y, c = blockIdx.x * SIDE + threadIdx.x;
    if (i >= M || c >= d) return;
    float sum = 0.0f;
    for (int j = 0; j < N; ++j) sum += weights[i * N + j] * V[j * d + c];
    output[i * d + c] = sum;
}

int tiles(int count) { return (count + SIDE - 1) / SIDE; }

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int N,
                      int d) {
    float* scores;
    cudaMalloc(&scores, M * N * sizeof(float));
    dim3 block(SIDE, SIDE);
    find_scores<<<dim3(tiles(N), tiles(M)), block>>>(Q, K, scores, M, N, d);
    find_weights<<<M, ROW_THREADS>>>(scores, N);
    average_values<<<dim3(tiles(d), tiles(M)), block>>>(scores, V, output, M, N, d);
    cudaFree(scores);
}
