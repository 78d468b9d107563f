// One thread runs a bubble sort.
#include <cuda_runtime.h>

__global__ void sort(float* data, int N) {
    for (int end = N - 1; end > 0; --end) {
        for (int i = 0; i < end; ++i) {
            if (data[i] <= data[i + 1]) continue;
            float larger = data[i];
            data[i] = data[i + 1];
            data[i + 1] = larger;
        }
    }
}

extern "C" void solve(float* data, int N) {
    sort<<<1, 1>>>(data, N);
}
