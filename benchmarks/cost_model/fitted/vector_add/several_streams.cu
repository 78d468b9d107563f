// Eight pieces, each with a grid that may be too small to fill the GPU.
#include <cuda_runtime.h>

constexpr int STREAMS = 4;
constexpr int BLOCKS = 16;

__global__ void add(const float* A, const float* B, float* C, int first, int end) {
    for (int i = first + blockIdx.x * blockDim.x + threadIdx.x; i < end;
         i += gridDim.x * blockDim.x)
        C[i] = A[i] + B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    cudaStream_t streams[STREAMS];
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
    int piece = (N + 255) / 256 * 32;
    for (int p = 0; p < 8; ++p)
        add<<<BLOCKS, 256, 0, streams[p % STREAMS]>>>(A, B, C, p * piece, min((p + 1) * piece, N));
    for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
}
