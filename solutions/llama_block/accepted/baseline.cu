// Eight launches of plain kernels. Q, K and V come from one product.
#include <cuda_runtime.h>
#include <float.h>
#include <math.h>

constexpr int SIDE = 16;
constexpr int ROW_THREADS = 128;
constexpr int WIDTH = 512;
constexpr int HEAD = 64;
constexpr int HALF = HEAD / 2;
constexpr int GROUP = 4;  // query heads for each head of keys and values
constexpr int KV_WIDTH = WIDTH / GROUP;
constexpr int QKV = WIDTH + 2 * KV_WIDTH;
constexpr int HIDDEN = 1408;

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

// A block for each row.
__global__ void rms_norm(const float* input, const float* gain, float* output) {
    input += blockIdx.x * WIDTH;
    output += blockIdx.x * WIDTH;
    float squares = 0.0f;
    for (int c = threadIdx.x; c < WIDTH; c += ROW_THREADS) squares += input[c] * input[c];
    float factor = rsqrtf(block_sum(squares) / WIDTH + 1e-5f);
    for (int c = threadIdx.x; c < WIDTH; c += ROW_THREADS) output[c] = input[c] * factor * gain[c];
}

// A block for each token, and a thread for each pair in each head of Q and K.
__global__ void rope(float* qkv, const float* cosines, const float* sines) {
    int i = blockIdx.x, c = threadIdx.x;
    float* pair = qkv + i * QKV + threadIdx.y * HEAD + c;
    float a = pair[0], b = pair[HALF], cosine = cosines[i * HALF + c], sine = sines[i * HALF + c];
    pair[0] = a * cosine - b * sine;
    pair[HALF] = a * sine + b * cosine;
}

__device__ float silu(float x) { return x / (1.0f + expf(-x)); }

__device__ float dot(const float* a, const float* b, int count) {
    float sum = 0.0f;
    for (int c = 0; c < count; ++c) sum += a[c] * b[c];
    return sum;
}

// output = input W^T, plus `residual` if there is one.
__global__ void linear(const float* input, const float* W, const float* residual, float* output,
                       int rows, int depth, int cols) {
    int i = blockIdx.y * SIDE + threadIdx.y, j = blockIdx.x * SIDE + threadIdx.x;
    if (i >= rows) return;
    float sum = dot(input + i * depth, W + j * depth, depth);
    output[i * cols + j] = residual ? residual[i * cols + j] + sum : sum;
}

__global__ void swiglu(const float* input, const float* W_gate, const float* W_up, float* output,
                       int rows) {
    int i = blockIdx.y * SIDE + threadIdx.y, j = blockIdx.x * SIDE + threadIdx.x;
    if (i >= rows) return;
    float gate = dot(input + i * WIDTH, W_gate + j * WIDTH, WIDTH);
    output[i * HIDDEN + j] = silu(gate) * dot(input + i * WIDTH, W_up + j * WIDTH, WIDTH);
}

// A block for each query and head.
__global__ void attend(const float* qkv, float* output) {
    extern __shared__ float weights[];
    int i = blockIdx.x, head = blockIdx.y, c = threadIdx.x;
    const float *Q = qkv + head * HEAD, *K = qkv + WIDTH + head / GROUP * HEAD, *V = K + KV_WIDTH;
    for (int j = threadIdx.x; j <= i; j += ROW_THREADS)
        weights[j] = dot(Q + i * QKV, K + j * QKV, HEAD) / sqrtf(HEAD);
    softmax(weights, i + 1);
    if (c >= HEAD) return;
    float sum = 0.0f;
    for (int j = 0; j <= i; ++j) sum += weights[j] * V[j * QKV + c];
    output[i * WIDTH + head * HEAD + c] = sum;
}

extern "C" void solve(const float* x, float* output, const float* weights, const float* cos,
                      const float* sin, int seq_len) {
    const float *gain1 = weights, *W_qkv = gain1 + WIDTH, *W_o = W_qkv + QKV * WIDTH;
    const float *gain2 = W_o + WIDTH * WIDTH, *W_gate = gain2 + WIDTH;
    const float *W_up = W_gate + HIDDEN * WIDTH, *W_down = W_up + HIDDEN * WIDTH;

    // `narrow` and `wide` each hold one result after another.
    float* y;
    cudaMalloc(&y, seq_len * (2 * WIDTH + HIDDEN) * sizeof(float));
    float *narrow = y + seq_len * WIDTH, *wide = narrow + seq_len * WIDTH;
    auto grid = [=](int cols) { return dim3(cols / SIDE, (seq_len + SIDE - 1) / SIDE); };
    dim3 block(SIDE, SIDE);

    rms_norm<<<seq_len, ROW_THREADS>>>(x, gain1, narrow);
    linear<<<grid(QKV), block>>>(narrow, W_qkv, nullptr, wide, seq_len, WIDTH, QKV);
    rope<<<seq_len, dim3(HALF, (WIDTH + KV_WIDTH) / HEAD)>>>(wide, cos, sin);
    attend<<<dim3(seq_len, WIDTH / HEAD), ROW_THREADS, seq_len * sizeof(float)>>>(wide, narrow);
    linear<<<grid(WIDTH), block>>>(narrow, W_o, x, y, seq_len, WIDTH, WIDTH);

    rms_norm<<<seq_len, ROW_THREADS>>>(y, gain2, narrow);
    swiglu<<<grid(HIDDEN), block>>>(narrow, W_gate, W_up, wide, seq_len);
    linear<<<grid(WIDTH), block>>>(wide, W_down, y, output, seq_len, HIDDEN, WIDTH);
    cudaFree(y);
}
