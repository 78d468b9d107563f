// One block per row. The row is kept in shared memory, whose size is set at launch.
#include <cuda_runtime.h>

__global__ void reverse_rows(float* data, int width) {
    extern __shared__ float kept[];
    float* row = data + blockIdx.x * width;
    for (int i = threadIdx.x; i < width; i += blockDim.x) kept[i] = row[i];
    __syncthreads();
    for (int i = threadIdx.x; i < width; i += blockDim.x) row[i] = kept[width - 1 - i];
}

extern "C" void solve(float* data, int rows, int width) {
    reverse_rows<<<rows, 128, width * sizeof(float)>>>(data, width);
}
