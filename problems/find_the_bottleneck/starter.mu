// This is right, but too slow. Measure it before you change anything.
#include <musa_runtime.h>

constexpr int BLOCK = 256;

__global__ void amplify(const float* input, const float* gain, float* signal, int cols) {
    int row = blockIdx.y, col = blockIdx.x * BLOCK + threadIdx.x;
    if (col < cols) signal[row * cols + col] = gain[row] * input[row * cols + col];
}

__global__ void compress(float* signal, int count) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= count) return;
    float a = signal[i];
    signal[i] = a / sqrtf(1.0f + a * a);
}

__global__ void find_peaks(const float* signal, float* peaks, int rows, int cols) {
    int row = blockIdx.x * BLOCK + threadIdx.x;
    if (row >= rows) return;
    float peak = 0.0f;
    for (int col = 0; col < cols; ++col) peak = fmaxf(peak, fabsf(signal[row * cols + col]));
    peaks[row] = peak;
}

__global__ void normalise(float* signal, const float* peaks, int cols) {
    int row = blockIdx.y, col = blockIdx.x * BLOCK + threadIdx.x;
    if (col < cols) signal[row * cols + col] /= peaks[row] + 0.01f;
}

extern "C" void solve(const float* input, const float* gain, float* output, int rows, int cols) {
    float* peaks;
    musaMalloc(&peaks, rows * sizeof(float));
    const dim3 grid((cols + BLOCK - 1) / BLOCK, rows);
    amplify<<<grid, BLOCK>>>(input, gain, output, cols);
    compress<<<(rows * cols + BLOCK - 1) / BLOCK, BLOCK>>>(output, rows * cols);
    find_peaks<<<(rows + BLOCK - 1) / BLOCK, BLOCK>>>(output, peaks, rows, cols);
    normalise<<<grid, BLOCK>>>(output, peaks, cols);
    musaFree(peaks);
}
