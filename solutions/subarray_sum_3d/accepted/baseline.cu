// The elements of the box are numbered, and each thread turns its number into a position.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

struct Box {
    const int* corner;
    int slices, rows, cols;
    int slice_stride, row_stride;  // those of the whole volume
};

__global__ void sum(Box box, int* output) {
    __shared__ int partial[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    int line = i / box.cols, col = i % box.cols;
    int slice = line / box.rows, row = line % box.rows;
    partial[t] = 0;
    if (slice < box.slices)
        partial[t] = box.corner[slice * box.slice_stride + row * box.row_stride + col];
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(output, partial[0]);
}

extern "C" void solve(const int* input, int* output, int N, int M, int K, int S_DEP, int E_DEP,
                      int S_ROW, int E_ROW, int S_COL, int E_COL) {
    Box box = {input + (S_DEP * M + S_ROW) * K + S_COL,
               E_DEP - S_DEP + 1, E_ROW - S_ROW + 1, E_COL - S_COL + 1,
               M * K, K};
    int count = box.slices * box.rows * box.cols;
    sum<<<(count + BLOCK - 1) / BLOCK, BLOCK>>>(box, output);
}
