// One block runs the whole search. A level then ends with two barriers, which cost far less than a
// launch and a copy to the host.
#include <cuda_runtime.h>

constexpr int BLOCK = 1024;

__global__ void search(int* closed, int* queue, int* result, int rows, int cols, int start,
                       int end) {
    __shared__ int length;  // of the queue
    if (threadIdx.x == 0) {
        closed[start] = 1;
        queue[0] = start;
        length = 1;
    }
    int head = 0, level = 0, side = threadIdx.x % 4;
    bool found = start == end;
    // Every thread sees the same vote and the same length, so all leave at the same level.
    while (!__syncthreads_or(found)) {
        int tail = length;
        __syncthreads();  // all threads have read the length before it grows
        if (head == tail) {
            level = -1;
            break;
        }
        for (int at = head + threadIdx.x / 4; at < tail; at += BLOCK / 4) {
            int cell = queue[at];
            int row = cell / cols + (side == 0) - (side == 1);
            int col = cell % cols + (side == 2) - (side == 3);
            if (row < 0 || row >= rows || col < 0 || col >= cols) continue;
            int next = row * cols + col;
            if (atomicExch(&closed[next], 1)) continue;  // only one thread finds it open
            queue[atomicAdd(&length, 1)] = next;
            found |= next == end;
        }
        head = tail;
        ++level;
    }
    if (threadIdx.x == 0) *result = level;
}

extern "C" void solve(const int* grid, int* result, int rows, int cols, int start_row,
                      int start_col, int end_row, int end_col) {
    size_t bytes = sizeof(int) * rows * cols;
    int *closed, *queue;  // a cell is closed if it is a wall, or has been visited
    cudaMalloc(&closed, bytes);
    cudaMalloc(&queue, bytes);
    cudaMemcpy(closed, grid, bytes, cudaMemcpyDeviceToDevice);
    search<<<1, BLOCK>>>(closed, queue, result, rows, cols, start_row * cols + start_col,
                         end_row * cols + end_col);
    cudaFree(closed);
    cudaFree(queue);
}
