// Wrong: each block adds 256 terms of a tile, and a split sum gets at most 65,535 blocks.
__global__ void add_part(const float* A, const float* B, float* C, int M, int N, int K) {
    int parts = (N + 255) / 256, across = (K + 31) / 32, tile = blockIdx.x / parts;
    int row = tile / across * 8 + threadIdx.y, column = tile % across * 32 + threadIdx.x;
    if (row >= M || column >= K) return;
    int first = blockIdx.x % parts * 256;
    float sum = 0;
    for (int j = first; j < min(first + 256, N); ++j) sum += A[row * N + j] * B[j * K + column];
    atomicAdd(&C[row * K + column], sum);
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    int blocks = (M + 7) / 8 * ((K + 31) / 32) * ((N + 255) / 256);
    cudaMemset(C, 0, 4ul * M * K);
    add_part<<<N > 256 ? min(blocks, 65535) : blocks, dim3(32, 8)>>>(A, B, C, M, N, K);
}
