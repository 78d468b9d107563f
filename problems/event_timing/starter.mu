#include <chrono>
#include <musa_runtime.h>

__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}

// The pointers are device pointers.
extern "C" float solve(const float* A, const float* B, float* C, int N, int repeats,
                       musaStream_t stream) {
    const int blocks = (N + 255) / 256;
    // This measures how long the host takes to queue the kernels. Measure how long they run.
    const auto start = std::chrono::steady_clock::now();
    for (int run = 0; run < repeats; ++run) add<<<blocks, 256, 0, stream>>>(A, B, C, N);
    const auto stop = std::chrono::steady_clock::now();
    return std::chrono::duration<float, std::milli>(stop - start).count() / repeats;
}
