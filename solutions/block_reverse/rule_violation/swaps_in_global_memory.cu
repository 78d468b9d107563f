// Mistake: the answer is right, but this problem requires shared memory, and the kernel uses none.
#include <cuda_runtime.h>

__global__ void reverse_rows(float* data, int width) {
    float* row = data + blockIdx.x * width;
    for (int j = threadIdx.x; j < width / 2; j += blockDim.x) {
        float left = row[j];
        row[j] = row[width - 1 - j];
        row[width - 1 - j] = left;
    }
}

extern "C" void solve(float* data, int rows, int width) {
    reverse_rows<<<rows, 256>>>(data, width);
}
