// Mistake: the search stops after rows + cols levels. Walls can make a path much longer than that.
#include <cuda_runtime.h>

constexpr int BLOCK = 128;

struct Progress {
    int tail;   // of the queue
    int found;  // whether the end has been reached
};

__global__ void begin(int* closed, int* queue, Progress* progress, int* result, int start,
                      int end) {
    closed[start] = 1;
    queue[0] = start;
    *progress = {1, start == end};
    *result = start == end ? 0 : -1;
}

// One thread for each of the four neighbours of each cell in the frontier.
__global__ void expand(int* closed, int* queue, Progress* progress, int* result, int head, int tail,
                       int rows, int cols, int end, int level) {
    int at = blockIdx.x * BLOCK + threadIdx.x, side = at % 4;
    if (head + at / 4 >= tail) return;
    int cell = queue[head + at / 4];
    int row = cell / cols + (side == 0) - (side == 1);
    int col = cell % cols + (side == 2) - (side == 3);
    if (row < 0 || row >= rows || col < 0 || col >= cols) return;
    int next = row * cols + col;
    if (atomicExch(&closed[next], 1)) return;  // only one thread finds it open
    queue[atomicAdd(&progress->tail, 1)] = next;
    if (next == end) {
        progress->found = 1;
        *result = level;
    }
}

extern "C" void solve(const int* grid, int* result, int rows, int cols, int start_row,
                      int start_col, int end_row, int end_col) {
    size_t bytes = sizeof(int) * rows * cols;
    int *closed, *queue;  // a cell is closed if it is a wall, or has been visited
    Progress *progress, seen;
    cudaMalloc(&closed, bytes);
    cudaMalloc(&queue, bytes);
    cudaMalloc(&progress, sizeof(Progress));
    cudaMemcpy(closed, grid, bytes, cudaMemcpyDeviceToDevice);
    int end = end_row * cols + end_col;
    begin<<<1, 1>>>(closed, queue, progress, result, start_row * cols + start_col, end);
    for (int head = 0, level = 1; level <= rows + cols; head = seen.tail, ++level) {
        cudaMemcpy(&seen, progress, sizeof(Progress), cudaMemcpyDeviceToHost);
        if (seen.found || head == seen.tail) break;
        int blocks = (4 * (seen.tail - head) + BLOCK - 1) / BLOCK;
        expand<<<blocks, BLOCK>>>(closed, queue, progress, result, head, seen.tail, rows, cols, end,
                                  level);
    }
    cudaFree(closed);
    cudaFree(queue);
    cudaFree(progress);
}
