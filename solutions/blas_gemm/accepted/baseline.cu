// cuBLAS reads a row-major matrix as its transpose. Since C^T = B^T A^T, swapping the operands
// gives a row-major C without moving any data.
#include <cublas_v2.h>
#include <cuda_runtime.h>

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    static cublasHandle_t handle = nullptr;  // creating a handle is slow, so it is reused
    if (!handle) cublasCreate(&handle);
    const float one = 1, zero = 0;
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, M, K, &one, B, N, A, K, &zero, C, N);
}
