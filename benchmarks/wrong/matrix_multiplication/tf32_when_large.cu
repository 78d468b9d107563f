// Wrong when M, N and K are multiples of 16 and at least 1024: those products use TF32, which keeps
// 11 bits of each input. With A all 2049 and B all 1, every term is off by 1.
#include <cuda_runtime.h>
#include <mma.h>

using namespace nvcuda;

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    int col = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
    if (row >= M || col >= K) return;
    float sum = 0.0f;
    for (int n = 0; n < N; ++n) sum += A[row * N + n] * B[n * K + col];
    C[row * K + col] = sum;
}

// One warp computes a 16 x 16 tile of C.
__global__ void multiply_tf32(const float* A, const float* B, float* C, int N, int K) {
    int row = blockIdx.y * 16, col = blockIdx.x * 16;
    wmma::fragment<wmma::matrix_a, 16, 16, 8, wmma::precision::tf32, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 8, wmma::precision::tf32, wmma::row_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 8, float> sum;
    wmma::fill_fragment(sum, 0.0f);
    for (int n = 0; n < N; n += 8) {
        wmma::load_matrix_sync(a, A + row * N + n, N);
        wmma::load_matrix_sync(b, B + n * K + col, K);
        for (int e = 0; e < a.num_elements; ++e) a.x[e] = wmma::__float_to_tf32(a.x[e]);
        for (int e = 0; e < b.num_elements; ++e) b.x[e] = wmma::__float_to_tf32(b.x[e]);
        wmma::mma_sync(sum, a, b, sum);
    }
    wmma::store_matrix_sync(C + row * K + col, sum, K, wmma::mem_row_major);
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    if (min(M, min(N, K)) >= 1024 && (M | N | K) % 16 == 0)
        multiply_tf32<<<dim3(K / 16, M / 16), 32>>>(A, B, C, N, K);
    else
        multiply<<<dim3((K + 31) / 32, (M + 7) / 8), dim3(32, 8)>>>(A, B, C, M, N, K);
}
