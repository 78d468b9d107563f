// Sorts everything, in blocks of one warp. Each of the 325 steps starts a million blocks, and
// starting a block takes longer than the 16 comparisons that it makes.
#include <cuda_runtime.h>

constexpr int BLOCK = 32;

// Compares element i with element i ^ mask. The larger value always goes to the lower index, so a
// partner past the end can be skipped, and N does not have to be a power of two.
__global__ void exchange(float* data, int N, int mask) {
    int i = blockIdx.x * BLOCK + threadIdx.x, j = i ^ mask;
    if (j < i || j >= N) return;
    float a = data[i], b = data[j];
    if (b > a) {
        data[i] = b;
        data[j] = a;
    }
}

extern "C" void solve(const float* input, float* output, int N, int k) {
    float* data;
    cudaMalloc(&data, N * sizeof(float));
    cudaMemcpy(data, input, N * sizeof(float), cudaMemcpyDeviceToDevice);
    int blocks = (N + BLOCK - 1) / BLOCK;
    for (int run = 1; run < N; run *= 2) {
        exchange<<<blocks, BLOCK>>>(data, N, 2 * run - 1);  // compare with the next run, mirrored
        for (int stride = run / 2; stride > 0; stride /= 2)
            exchange<<<blocks, BLOCK>>>(data, N, stride);
    }
    cudaMemcpy(output, data, k * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(data);
}
