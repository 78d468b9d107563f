// A new handle for each call is simpler but slower. The operands are swapped because C is
// row-major.
#include <mublas.h>
#include <musa_runtime.h>

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    mublasHandle_t handle;
    mublasCreate(&handle);
    const float one = 1, zero = 0;
    mublasSgemm(handle, MUBLAS_OP_N, MUBLAS_OP_N, N, M, K, &one, B, N, A, K, &zero, C, N);
    mublasDestroy(handle);
}
