// Selection sort, with a launch of one thread to fill each place.
#include <cuda_runtime.h>

__global__ void select_least(float* data, int first, int N) {
    int least = first;
    for (int i = first + 1; i < N; ++i)
        if (data[i] < data[least]) least = i;
    float kept = data[first];
    data[first] = data[least];
    data[least] = kept;
}

extern "C" void solve(float* data, int N) {
    for (int first = 0; first < N - 1; ++first) select_least<<<1, 1>>>(data, first, N);
}
