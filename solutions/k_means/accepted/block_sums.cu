// Each block adds its points to sums of its own in shared memory, and adds those to the global sums
// once. So the atomics that all the blocks compete for are thousands, and not millions.
#include <cuda_runtime.h>

#include <cmath>

constexpr int BLOCK = 256;
constexpr int POINTS_PER_BLOCK = 8 * BLOCK;
constexpr int MOST_CLUSTERS = 1000;

struct Sums {
    float x, y;
    int count;
};

__global__ void assign(const float* __restrict__ data_x, const float* __restrict__ data_y,
                       const float* __restrict__ centroid_x, const float* __restrict__ centroid_y,
                       int* __restrict__ labels, Sums* __restrict__ sums, int points, int k) {
    __shared__ float2 centroids[MOST_CLUSTERS];
    __shared__ Sums own[MOST_CLUSTERS];
    for (int c = threadIdx.x; c < k; c += BLOCK) {
        centroids[c] = make_float2(centroid_x[c], centroid_y[c]);
        own[c] = {};
    }
    __syncthreads();

    for (int i = blockIdx.x * BLOCK + threadIdx.x; i < points; i += gridDim.x * BLOCK) {
        float x = data_x[i], y = data_y[i], best = INFINITY;
        int label = 0;
        for (int c = 0; c < k; ++c) {
            float dx = x - centroids[c].x, dy = y - centroids[c].y, squared = dx * dx + dy * dy;
            if (squared < best) {
                best = squared;
                label = c;
            }
        }
        labels[i] = label;
        atomicAdd(&own[label].x, x);
        atomicAdd(&own[label].y, y);
        atomicAdd(&own[label].count, 1);
    }
    __syncthreads();

    for (int c = threadIdx.x; c < k; c += BLOCK) {
        if (own[c].count == 0) continue;
        atomicAdd(&sums[c].x, own[c].x);
        atomicAdd(&sums[c].y, own[c].y);
        atomicAdd(&sums[c].count, own[c].count);
    }
}

__global__ void update(Sums* sums, float* centroid_x, float* centroid_y, int k) {
    int c = blockIdx.x * BLOCK + threadIdx.x;
    if (c >= k || sums[c].count == 0) return;
    centroid_x[c] = sums[c].x / sums[c].count;
    centroid_y[c] = sums[c].y / sums[c].count;
    sums[c] = {};  // for the next iteration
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
    int blocks = (sample_size + POINTS_PER_BLOCK - 1) / POINTS_PER_BLOCK;
    for (int iteration = 0; iteration < max_iterations; ++iteration) {
        assign<<<blocks, BLOCK>>>(data_x, data_y, final_centroid_x, final_centroid_y, labels, sums,
                                  sample_size, k);
        update<<<(k + BLOCK - 1) / BLOCK, BLOCK>>>(sums, final_centroid_x, final_centroid_y, k);
    }
    cudaFree(sums);
}
