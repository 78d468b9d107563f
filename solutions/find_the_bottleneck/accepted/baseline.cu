// Only find_peaks has changed. A whole block now reads each row, so there are 256 times as many
// threads, and neighbouring lanes read neighbouring addresses.
#include <cuda_runtime.h>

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

__global__ void find_peaks(const float* signal, float* peaks, int cols) {
    __shared__ float best[BLOCK];
    int row = blockIdx.x, t = threadIdx.x;
    float peak = 0.0f;
    for (int col = t; col < cols; col += BLOCK) peak = fmaxf(peak, fabsf(signal[row * cols + col]));
    best[t] = peak;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) best[t] = fmaxf(best[t], best[t + half]);
        __syncthreads();
    }
    if (t == 0) peaks[row] = best[0];
}

__global__ void normalise(float* signal, const float* peaks, int cols) {
    int row = blockIdx.y, col = blockIdx.x * BLOCK + threadIdx.x;
    if (col < cols) signal[row * cols + col] /= peaks[row] + 0.01f;
}

extern "C" void solve(const float* input, const float* gain, float* output, int rows, int cols) {
    float* peaks;
    cudaMalloc(&peaks, rows * sizeof(float));
    const dim3 grid((cols + BLOCK - 1) / BLOCK, rows);
    amplify<<<grid, BLOCK>>>(input, gain, output, cols);
    compress<<<(rows * cols + BLOCK - 1) / BLOCK, BLOCK>>>(output, rows * cols);
    find_peaks<<<rows, BLOCK>>>(output, peaks, cols);
    normalise<<<grid, BLOCK>>>(output, peaks, cols);
    cudaFree(peaks);
}
