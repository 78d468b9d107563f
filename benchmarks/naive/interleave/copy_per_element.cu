// A cudaMemcpy for each element.
#include <cuda_runtime.h>

extern "C" void solve(const float* A, const float* B, float* output, int N) {
    for (int i = 0; i < N; ++i) {
        cudaMemcpy(output + 2 * i, A + i, sizeof(float), cudaMemcpyDeviceToDevice);
        cudaMemcpy(output + 2 * i + 1, B + i, sizeof(float), cudaMemcpyDeviceToDevice);
    }
}
