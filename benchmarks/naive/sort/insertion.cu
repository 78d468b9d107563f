// One thread runs an insertion sort, whose work depends on the values.
#include <cuda_runtime.h>

__global__ void sort(float* data, int N) {
    for (int i = 1; i < N; ++i) {
        float value = data[i];
        int j = i;
        for (; j > 0 && data[j - 1] > value; --j) data[j] = data[j - 1];
        data[j] = value;
    }
}

extern "C" void solve(float* data, int N) {
    sort<<<1, 1>>>(data, N);
}
