// Mistake: the sums are cleared only once, so each centroid is a mean over all the iterations.
#include <cuda_runtime.h>

#include <cmath>

constexpr int BLOCK = 256;

struct Sums {
    float x, y;
    int count;
};

__global__ void assign(const float* data_x, const float* data_y, const float* centroid_x,
                       const float* centroid_y, int* labels, Sums* sums, int points, int k) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= points) return;
    float x = data_x[i], y = data_y[i], best = INFINITY;
    int label = 0;
    for (int c = 0; c < k; ++c) {
        float dx = x - centroid_x[c], dy = y - centroid_y[c], squared = dx * dx + dy * dy;
        if (squared < best) {
            best = squared;
            label = c;
        }
    }
    labels[i] = label;
    atomicAdd(&sums[label].x, x);
    atomicAdd(&sums[label].y, y);
    atomicAdd(&sums[label].count, 1);
}

__global__ void update(Sums* sums, float* centroid_x, float* centroid_y, int k) {
    int c = blockIdx.x * BLOCK + threadIdx.x;
    if (c >= k || sums[c].count == 0) return;
    centroid_x[c] = sums[c].x / sums[c].count;
    centroid_y[c] = sums[c].y / sums[c].count;
}

extern "C" void solve(const float* data_x, const float* data_y, int* labels,
                      float* initial_centroid_x, float* initial_centroid_y,
                      float* final_centroid_x, float* final_centroid_y, int sample_size, int k,
                      int max_iterations) {
    cudaMemcpy(final_centroid_x, initial_centroid_x, k * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaMemcpy(final_centroid_y, initial_centroid_y, k * sizeof(float), cudaMemcpyDeviceToDevice);
    Sums* sums;
    cudaMalloc(&sums, k * sizeof(Sums));
    cudaMemset(sums, 0, k * sizeof(Sums));
    int blocks = (sample_size + BLOCK - 1) / BLOCK;
    for (int iteration = 0; iteration < max_iterations; ++iteration) {
        assign<<<blocks, BLOCK>>>(data_x, data_y, final_centroid_x, final_centroid_y, labels, sums,
                                  sample_size, k);
        update<<<(k + BLOCK - 1) / BLOCK, BLOCK>>>(sums, final_centroid_x, final_centroid_y, k);
    }
    cudaFree(sums);
}
