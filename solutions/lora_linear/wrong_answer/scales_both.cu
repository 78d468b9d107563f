// Mistake: lora_scale multiplies the whole sum. It belongs only to the low-rank product.
#include <cuda_runtime.h>

constexpr int SIDE = 16;

__device__ float dot(const float* a, const float* b, int length) {
    float sum = 0.0f;
    for (int k = 0; k < length; ++k) sum += a[k] * b[k];
    return sum;
}

__global__ void project(const float* x, const float* A, float* hidden, int batch, int d_in,
                        int rank) {
    int i = blockIdx.y * SIDE + threadIdx.y, r = blockIdx.x * SIDE + threadIdx.x;
    if (i < batch && r < rank) hidden[i * rank + r] = dot(x + i * d_in, A + r * d_in, d_in);
}

__global__ void combine(const float* x, const float* W, const float* hidden, const float* B,
                        float* output, int batch, int d_in, int d_out, int rank, float scale) {
    int i = blockIdx.y * SIDE + threadIdx.y, o = blockIdx.x * SIDE + threadIdx.x;
    if (i >= batch || o >= d_out) return;
    float base = dot(x + i * d_in, W + o * d_in, d_in);
    float update = dot(hidden + i * rank, B + o * rank, rank);
    output[i * d_out + o] = scale * (base + update);
}

static int blocks(int length) { return (length + SIDE - 1) / SIDE; }

extern "C" void solve(const float* x, const float* W, const float* A, const float* B, float* output,
                      int batch, int d_in, int d_out, int rank, float lora_scale) {
    float* hidden;
    cudaMalloc(&hidden, sizeof(float) * batch * rank);
    dim3 block(SIDE, SIDE), narrow(blocks(rank), blocks(batch)), wide(blocks(d_out), blocks(batch));
    project<<<narrow, block>>>(x, A, hidden, batch, d_in, rank);
    combine<<<wide, block>>>(x, W, hidden, B, output, batch, d_in, d_out, rank, lora_scale);
    cudaFree(hidden);
}
