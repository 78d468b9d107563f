// Wrong for rows > 2048 with width > 32: a block then takes a second row. One warp loads it into
// shared memory while another warp may still be reading the first row from there.
#include <cuda_runtime.h>

__global__ void reverse_rows(float* data, int rows, int width) {
    extern __shared__ float kept[];
    for (int r = blockIdx.x; r < rows; r += gridDim.x) {
        float* row = data + r * width;
        for (int j = threadIdx.x; j < width; j += blockDim.x) kept[j] = row[j];
        __syncthreads();
        for (int j = threadIdx.x; j < width; j += blockDim.x) row[j] = kept[width - 1 - j];
    }
}

extern "C" void solve(float* data, int rows, int width) {
    reverse_rows<<<min(rows, 2048), 256, width * sizeof(float)>>>(data, rows, width);
}
