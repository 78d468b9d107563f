// One kernel computes hidden, and a second one projects it. Each has one thread for each element.
#include <cuda_runtime.h>

__global__ void gated(const float* x, const float* W_gate, const float* W_up, float* hidden, int M,
                      int d_model, int d_ffn) {
    int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M || j >= d_ffn) return;
    float gate = 0.0f, up = 0.0f;
    for (int k = 0; k < d_model; ++k) {
        float value = x[i * d_model + k];
        gate += value * W_gate[k * d_ffn + j];
        up += value * W_up[k * d_ffn + j];
    }
    hidden[i * d_ffn + j] = gate / (1.0f + expf(-gate)) * up;
}

__global__ void project(const float* hidden, const float* W_down, float* output, int M, int d_model,
                        int d_ffn) {
    int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M || j >= d_model) return;
    float sum = 0.0f;
    for (int k = 0; k < d_ffn; ++k) sum += hidden[i * d_ffn + k] * W_down[k * d_model + j];
    output[i * d_model + j] = sum;
}

extern "C" void solve(const float* x, const float* W_gate, const float* W_up, const float* W_down,
                      float* output, int M, int d_model, int d_ffn) {
    float* hidden;
    cudaMalloc(&hidden, sizeof(float) * M * d_ffn);
    dim3 block(32, 8), wide((d_ffn + 31) / 32, (M + 7) / 8), narrow((d_model + 31) / 32, wide.y);
    gated<<<wide, block>>>(x, W_gate, W_up, hidden, M, d_model, d_ffn);
    project<<<narrow, block>>>(hidden, W_down, output, M, d_model, d_ffn);
    cudaFree(hidden);
}
