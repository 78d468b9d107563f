// Mistake: the blocks on the bottom edge also extend past the picture, but the row is not checked.
#include <cuda_runtime.h>

__global__ void sign(int* block_ids, int* thread_ids, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width) return;
    block_ids[y * width + x] = blockIdx.y * gridDim.x + blockIdx.x;
    thread_ids[y * width + x] = threadIdx.y * blockDim.x + threadIdx.x;
}

extern "C" void solve(int* block_ids, int* thread_ids, int width, int height, int block_x,
                      int block_y) {
    dim3 block(block_x, block_y);
    dim3 grid((width + block_x - 1) / block_x, (height + block_y - 1) / block_y);
    sign<<<grid, block>>>(block_ids, thread_ids, width, height);
}
