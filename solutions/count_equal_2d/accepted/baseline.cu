// The grid has the shape of the matrix, with one thread for each element.
#include <cuda_runtime.h>

constexpr int WIDTH = 32;
constexpr int HEIGHT = 8;
constexpr int BLOCK = WIDTH * HEIGHT;

__global__ void count(const int* input, int* output, int N, int M, int K) {
    __shared__ int partial[BLOCK];
    int row = blockIdx.y * HEIGHT + threadIdx.y, col = blockIdx.x * WIDTH + threadIdx.x;
    int t = threadIdx.y * WIDTH + threadIdx.x;
    partial[t] = row < N && col < M && input[row * M + col] == K;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(output, partial[0]);
}

extern "C" void solve(const int* input, int* output, int N, int M, int K) {
    dim3 grid((M + WIDTH - 1) / WIDTH, (N + HEIGHT - 1) / HEIGHT);
    count<<<grid, dim3(WIDTH, HEIGHT)>>>(input, output, N, M, K);
}
