// The grid has the shape of the rectangle, with one thread for each of its elements.
#include <cuda_runtime.h>

constexpr int WIDTH = 32;
constexpr int HEIGHT = 8;
constexpr int BLOCK = WIDTH * HEIGHT;

__global__ void sum(const int* corner, int* output, int rows, int cols, int stride) {
    __shared__ int partial[BLOCK];
    int row = blockIdx.y * HEIGHT + threadIdx.y, col = blockIdx.x * WIDTH + threadIdx.x;
    int t = threadIdx.y * WIDTH + threadIdx.x;
    partial[t] = row < rows && col < cols ? corner[row * stride + col] : 0;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(output, partial[0]);
}

extern "C" void solve(const int* input, int* output, int N, int M, int S_ROW, int E_ROW, int S_COL,
                      int E_COL) {
    int rows = E_ROW - S_ROW + 1, cols = E_COL - S_COL + 1;
    dim3 grid((cols + WIDTH - 1) / WIDTH, (rows + HEIGHT - 1) / HEIGHT);
    sum<<<grid, dim3(WIDTH, HEIGHT)>>>(input + S_ROW * M + S_COL, output, rows, cols, M);
}
