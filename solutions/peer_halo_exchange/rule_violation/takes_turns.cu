// Each wait is queued right after the record, so GPU 1 waits for GPU 0's part of the same step.
#include <cuda_runtime.h>

#include <utility>

constexpr int BLOCK = 256;

// One step for one half. `above` and `below` are the rows next to it, or null at the grid's edge.
__global__ void relax(const float* old, float* next, const float* above, const float* below,
                      int rows, int cols) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= rows * cols) return;
    int row = i / cols, col = i % cols;
    float up = row > 0 ? old[i - cols] : above ? above[col] : 0.0f;
    float down = row < rows - 1 ? old[i + cols] : below ? below[col] : 0.0f;
    float left = col > 0 ? old[i - 1] : 0.0f;
    float right = col < cols - 1 ? old[i + 1] : 0.0f;
    next[i] = 0.25f * (up + down + left + right);
}

extern "C" void solve(float* top, float* bottom, int rows, int cols, int steps) {
    const int count = rows * cols, blocks = (count + BLOCK - 1) / BLOCK;
    float* const given[2] = {top, bottom};
    float *old[2] = {top, bottom}, *next[2], *scratch[2], *halo[2];
    cudaStream_t streams[2];
    cudaEvent_t finished[2];
    for (int gpu = 0; gpu < 2; ++gpu) {
        cudaSetDevice(gpu);
        cudaMalloc(&scratch[gpu], (count + cols) * sizeof(float));
        next[gpu] = scratch[gpu];
        halo[gpu] = scratch[gpu] + count;
        cudaStreamCreateWithFlags(&streams[gpu], cudaStreamNonBlocking);
        cudaEventCreateWithFlags(&finished[gpu], cudaEventDisableTiming);
    }

    for (int step = 0; step < steps; ++step) {
        for (int gpu = 0; gpu < 2; ++gpu) {
            cudaSetDevice(gpu);
            // GPU 0 needs the first row of the bottom half, and GPU 1 the last row of the top half.
            const float* edge = gpu == 0 ? old[1] : old[0] + count - cols;
            cudaMemcpyPeerAsync(halo[gpu], gpu, edge, 1 - gpu, cols * sizeof(float), streams[gpu]);
            const float* above = gpu == 1 ? halo[1] : nullptr;
            const float* below = gpu == 0 ? halo[0] : nullptr;
            relax<<<blocks, BLOCK, 0, streams[gpu]>>>(old[gpu], next[gpu], above, below, rows,
                                                      cols);
            cudaEventRecord(finished[gpu], streams[gpu]);
            cudaStreamWaitEvent(streams[1 - gpu], finished[gpu], 0);
        }
        for (int gpu = 0; gpu < 2; ++gpu) std::swap(old[gpu], next[gpu]);
    }

    for (int gpu = 0; gpu < 2; ++gpu) {
        cudaSetDevice(gpu);
        if (old[gpu] != given[gpu])  // after an odd number of steps
            cudaMemcpyAsync(given[gpu], old[gpu], count * sizeof(float), cudaMemcpyDeviceToDevice,
                            streams[gpu]);
    }
    for (int gpu = 0; gpu < 2; ++gpu) cudaStreamSynchronize(streams[gpu]);
    for (int gpu = 0; gpu < 2; ++gpu) {
        cudaSetDevice(gpu);
        cudaEventDestroy(finished[gpu]);
        cudaStreamDestroy(streams[gpu]);
        cudaFree(scratch[gpu]);
    }
    cudaSetDevice(0);
}
