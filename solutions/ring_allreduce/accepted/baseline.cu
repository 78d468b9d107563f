// One launch per step, so that each step sees the results of the previous one. Within a step, a
// rank sends one chunk and receives a different one, so no two threads access the same element.
#include <cuda_runtime.h>

__global__ void pass_on(float* buffers, int ranks, int N, int step) {
    int rank = blockIdx.y, next = (rank + 1) % ranks;
    int chunk = (rank - step + 2 * ranks) % ranks;
    int i = chunk * N / ranks + blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= (chunk + 1) * N / ranks) return;
    float sent = buffers[rank * N + i];
    buffers[next * N + i] = step < ranks - 1 ? buffers[next * N + i] + sent : sent;
}

extern "C" void solve(float* buffers, int ranks, int N, int steps) {
    int longest = (N + ranks - 1) / ranks;
    for (int step = 0; step < steps; ++step) {
        pass_on<<<dim3((longest + 255) / 256, ranks), 256>>>(buffers, ranks, N, step);
    }
}
