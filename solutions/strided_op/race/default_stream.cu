// Mistake: the default stream does not wait for the caller's stream, nor the other way round.
#include <cuda_runtime.h>

struct View {
    const float* data;
    int row_stride, col_stride;

    __device__ float at(int row, int col) const {
        return data[row * row_stride + col * col_stride];
    }
};

__global__ void multiply(View x, View y, float* out, int rows, int cols) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= rows * cols) return;
    int row = i / cols, col = i % cols;
    out[i] = x.at(row, col) * y.at(row, col);
}

extern "C" void solve(const float* x, int x_row_stride, int x_col_stride, const float* y,
                      int y_row_stride, int y_col_stride, float* out, int rows, int cols,
                      cudaStream_t stream) {
    multiply<<<(rows * cols + 255) / 256, 256>>>(
        View{x, x_row_stride, x_col_stride}, View{y, y_row_stride, y_col_stride}, out, rows, cols);
}
