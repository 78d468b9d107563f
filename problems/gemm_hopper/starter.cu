#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_runtime.h>

// cuTensorMapEncodeTiled belongs to the driver, which is not linked. Call it through this pointer.
decltype(&cuTensorMapEncodeTiled) tensor_map_encoder() {
    void* function = nullptr;
    cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, cudaEnableDefault);
    return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
}

// The pointers are device pointers.
extern "C" void solve(const __nv_bfloat16* A, const __nv_bfloat16* B, __nv_bfloat16* C, int M,
                      int N, int K) {
    // A is M x K, B is N x K and C is M x N. Keep the sums in float.
}
