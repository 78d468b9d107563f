// Mistake: the transpose flags fix the inputs, but C is still written column-major.
#include <cublas_v2.h>
#include <cuda_runtime.h>

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    static cublasHandle_t handle = nullptr;  // creating a handle is slow, so it is reused
    if (!handle) cublasCreate(&handle);
    const float one = 1, zero = 0;
    cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_T, M, N, K, &one, A, K, B, N, &zero, C, M);
}
