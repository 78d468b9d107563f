// One kernel. A block takes a few columns, reads them three times, and writes them.
#include <cuda_runtime.h>

constexpr int WIDTH = 32;
constexpr int HEIGHT = 8;

__device__ float column_sum(float mine) {
    __shared__ float partial[HEIGHT][WIDTH];
    int x = threadIdx.x, y = threadIdx.y;
    __syncthreads();
    partial[y][x] = mine;
    __syncthreads();
    for (int half = HEIGHT / 2; half > 0; half /= 2) {
        if (y < half) partial[y][x] += partial[y + half][x];
        __syncthreads();
    }
    return partial[0][x];
}

__global__ void normalize(const float* input, const float* gamma, const float* beta, float* output,
                          int N, int C, float eps) {
    int j = blockIdx.x * WIDTH + threadIdx.x;
    float sum = 0.0f, squares = 0.0f;
    for (int i = threadIdx.y; i < N; i += HEIGHT) sum += input[i * C + j];
    float mean = column_sum(sum) / N;
    for (int i = threadIdx.y; i < N; i += HEIGHT)
        squares += (input[i * C + j] - mean) * (input[i * C + j] - mean);
    float scale = gamma[j] * rsqrtf(column_sum(squares) / N + eps), shift = beta[j];
    for (int i = threadIdx.y; i < N; i += HEIGHT)
        output[i * C + j] = (input[i * C + j] - mean) * scale + shift;
}

extern "C" void solve(const float* input, const float* gamma, const float* beta, float* output,
                      int N, int C, float eps) {
    normalize<<<C / WIDTH, dim3(WIDTH, HEIGHT)>>>(input, gamma, beta, output, N, C, eps);
}
