// A bitonic network in global memory, in which half of the threads idle. N is a power of two.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int WAIT = 0;

__global__ void exchange(float* data, int step, int span) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, other = i ^ step;
    if (other < i) return;
    float a = data[i], b = data[other];
    if (i & span ? a < b : a > b) data[i] = b, data[other] = a;
}

extern "C" void solve(float* data, int N) {
    for (int span = 2; span <= N; span *= 2) {
        for (int step = span / 2; step > 0; step /= 2) {
            exchange<<<N / BLOCK, BLOCK>>>(data, step, span);
            if (WAIT) cudaDeviceSynchronize();
        }
    }
}
