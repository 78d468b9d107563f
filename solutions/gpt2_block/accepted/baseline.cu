// Seven launches of three plain kernels. A product applies its bias, GELU and residual itself.
#include <cuda_runtime.h>
#include <float.h>
#include <math.h>

constexpr int SIDE = 16;
constexpr int ROW_THREADS = 128;
constexpr int WIDTH = 768;
constexpr int QKV = 3 * WIDTH;
constexpr int HEAD = 64;
constexpr int HIDDEN = 3072;

// A depth x cols matrix, and its bias.
struct Layer {
    const float *W, *bias;
    int depth, cols;
};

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
    float result = partial[0];
    __syncthreads();
    return result;
}

__device__ float block_sum(float mine) {
    return across_block(mine, [](float a, float b) { return a + b; });
}

// The block turns `count` scores into weights. Thread t takes scores t, t + ROW_THREADS, and so on.
__device__ void softmax(float* row, int count) {
    float top = -FLT_MAX, total = 0.0f;
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) top = fmaxf(top, row[j]);
    top = across_block(top, [](float a, float b) { return fmaxf(a, b); });
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) total += expf(row[j] - top);
    total = block_sum(total);
    for (int j = threadIdx.x; j < count; j += ROW_THREADS) row[j] = expf(row[j] - top) / total;
    __syncthreads();
}

// A block for each row. The shifts follow the gains.
__global__ void layer_norm(const float* input, const float* gain, float* output) {
    input += blockIdx.x * WIDTH;
    output += blockIdx.x * WIDTH;
    float sum = 0.0f, squares = 0.0f;
    for (int c = threadIdx.x; c < WIDTH; c += ROW_THREADS) sum += input[c];
    float mean = block_sum(sum) / WIDTH;
    for (int c = threadIdx.x; c < WIDTH; c += ROW_THREADS)
        squares += (input[c] - mean) * (input[c] - mean);
    float factor = rsqrtf(block_sum(squares) / WIDTH + 1e-5f);
    for (int c = threadIdx.x; c < WIDTH; c += ROW_THREADS)
        output[c] = (input[c] - mean) * factor * gain[c] + gain[WIDTH + c];
}

__device__ float gelu(float x) {
    return 0.5f * x * (1.0f + tanhf(0.7978845608f * (x + 0.044715f * x * x * x)));
}

__device__ float dot(const float* a, const float* b, int count) {
    float sum = 0.0f;
    for (int c = 0; c < count; ++c) sum += a[c] * b[c];
    return sum;
}

// output = input W + bias, then GELU if asked, then plus `residual` if there is one.
template <bool GELU>
__global__ void linear(const float* input, Layer layer, const float* residual, float* output,
                       int rows) {
    int i = blockIdx.y * SIDE + threadIdx.y, j = blockIdx.x * SIDE + threadIdx.x;
    if (i >= rows) return;
    float sum = 0.0f;
    for (int k = 0; k < layer.depth; ++k)
        sum += input[i * layer.depth + k] * layer.W[k * layer.cols + j];
    sum += layer.bias[j];
    if (GELU) sum = gelu(sum);
    output[i * layer.cols + j] = residual ? residual[i * layer.cols + j] + sum : sum;
}

template <bool GELU>
void apply(const float* input, Layer layer, const float* residual, float* output, int rows) {
    dim3 grid(layer.cols / SIDE, (rows + SIDE - 1) / SIDE);
    linear<GELU><<<grid, dim3(SIDE, SIDE)>>>(input, layer, residual, output, rows);
}

// A block for each query and head.
__global__ void attend(const float* qkv, float* output, int seq_len) {
    extern __shared__ float weights[];
    int i = blockIdx.x, head = blockIdx.y * HEAD, c = threadIdx.x;
    const float *Q = qkv + head, *K = Q + WIDTH, *V = K + WIDTH;
    for (int j = threadIdx.x; j < seq_len; j += ROW_THREADS)
        weights[j] = dot(Q + i * QKV, K + j * QKV, HEAD) / sqrtf(HEAD);
    softmax(weights, seq_len);
    if (c >= HEAD) return;
    float sum = 0.0f;
    for (int j = 0; j < seq_len; ++j) sum += weights[j] * V[j * QKV + c];
    output[i * WIDTH + head + c] = sum;
}

extern "C" void solve(const float* x, float* output, const float* weights, int seq_len) {
    auto take = [&](int count) { return (weights += count) - count; };
    auto layer = [&](int depth, int cols) {
        return Layer{take(depth * cols), take(cols), depth, cols};
    };
    const float* norm1 = take(2 * WIDTH);
    Layer to_qkv = layer(WIDTH, QKV), from_heads = layer(WIDTH, WIDTH);
    const float* norm2 = take(2 * WIDTH);
    Layer up = layer(WIDTH, HIDDEN), down = layer(HIDDEN, WIDTH);

    // `narrow` and `wide` each hold one result after another.
    float* y;
    cudaMalloc(&y, seq_len * (2 * WIDTH + HIDDEN) * sizeof(float));
    float *narrow = y + seq_len * WIDTH, *wide = narrow + seq_len * WIDTH;

    layer_norm<<<seq_len, ROW_THREADS>>>(x, norm1, narrow);
    apply<false>(narrow, to_qkv, nullptr, wide, seq_len);
    attend<<<dim3(seq_len, WIDTH / HEAD), ROW_THREADS, seq_len * sizeof(float)>>>(wide, narrow,
                                                                                  seq_len);
    apply<false>(narrow, from_heads, x, y, seq_len);

    layer_norm<<<seq_len, ROW_THREADS>>>(y, norm2, narrow);
    apply<true>(narrow, up, nullptr, wide, seq_len);
    apply<false>(wide, down, y, output, seq_len);
    cudaFree(y);
}
