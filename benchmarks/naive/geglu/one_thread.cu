// One thread does everything.
#include <cuda_runtime.h>

__global__ void geglu(const float* input, float* output, int half) {
    for (int i = 0; i < half; ++i) {
        float gate = input[half + i];
        output[i] = input[i] * 0.5f * gate * (1 + erff(gate / sqrtf(2)));
    }
}

extern "C" void solve(const float* input, float* output, int N) {
    geglu<<<1, 1>>>(input, output, N / 2);
}
