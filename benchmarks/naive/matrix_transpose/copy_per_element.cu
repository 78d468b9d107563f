// A cudaMemcpy for each element.
#include <cuda_runtime.h>

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    for (int row = 0; row < rows; ++row)
        for (int col = 0; col < cols; ++col)
            cudaMemcpy(output + col * rows + row, input + row * cols + col, sizeof(float),
                       cudaMemcpyDeviceToDevice);
}
