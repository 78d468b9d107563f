#include <musa_runtime.h>

__global__ void assign(const float* data_x, const float* data_y, const float* centroid_x,
                       const float* centroid_y, int* labels, int sample_size, int k) {
    // Find the nearest centroid of one point.
}

// The pointers are device pointers.
extern "C" void solve(const float* data_x, const float* data_y, int* labels,
                      float* initial_centroid_x, float* initial_centroid_y,
                      float* final_centroid_x, float* final_centroid_y, int sample_size, int k,
                      int max_iterations) {
    // In each iteration, assign the points and then update the centroids.
}
