// The part of cuBLAS that the judge's simulator supplies. The names and values are cuBLAS's.
#pragma once

#include <cuda_runtime_api.h>
#include <library_types.h>
#ifdef __CUDACC__
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#else
struct __half;
#endif

#define CUBLAS_VER_MAJOR (CUDART_VERSION / 1000)
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000)

typedef struct cublasContext* cublasHandle_t;
typedef cudaDataType cublasDataType_t;

typedef enum {
    CUBLAS_STATUS_SUCCESS = 0,
    CUBLAS_STATUS_NOT_INITIALIZED = 1,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH = 8,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR = 14,
    CUBLAS_STATUS_NOT_SUPPORTED = 15,
    CUBLAS_STATUS_LICENSE_ERROR = 16,
} cublasStatus_t;

// With `int`, a wrong value stays what it is, so that it can be refused.
enum cublasOperation_t : int { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasPointerMode_t : int { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };

enum cublasMath_t : int {
    CUBLAS_DEFAULT_MATH = 0,
    CUBLAS_TENSOR_OP_MATH = 1,
    CUBLAS_PEDANTIC_MATH = 2,
    CUBLAS_TF32_TENSOR_OP_MATH = 3,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16,
};

enum cublasComputeType_t : int {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_16F_PEDANTIC = 65,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC = 69,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_COMPUTE_64F_PEDANTIC = 71,
    CUBLAS_COMPUTE_32I = 72,
    CUBLAS_COMPUTE_32I_PEDANTIC = 73,
    CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF = 75,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
};

enum cublasGemmAlgo_t : int {
    CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_DFALT = -1,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
};

// A file that was compiled with any other header must not reach these, so their symbols differ.
#define JUDGE_BLAS(name, ...) name(__VA_ARGS__) __asm__(#name "_simulated")
#define JUDGE_BLAS_CALL(name, ...) \
    cublasStatus_t JUDGE_BLAS(name, cublasHandle_t handle, __VA_ARGS__)
// The parameters that every product starts with.
#define JUDGE_GEMM(name, ...)                                                                      \
    JUDGE_BLAS_CALL(name, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k, \
                    __VA_ARGS__)

extern "C" {

const char* JUDGE_BLAS(cublasGetStatusName, cublasStatus_t status);
const char* JUDGE_BLAS(cublasGetStatusString, cublasStatus_t status);
cublasStatus_t JUDGE_BLAS(cublasCreate, cublasHandle_t* handle);
cublasStatus_t JUDGE_BLAS(cublasDestroy, cublasHandle_t handle);
JUDGE_BLAS_CALL(cublasGetVersion, int* version);
JUDGE_BLAS_CALL(cublasSetStream, cudaStream_t stream);
JUDGE_BLAS_CALL(cublasGetStream, cudaStream_t* stream);
JUDGE_BLAS_CALL(cublasSetPointerMode, cublasPointerMode_t mode);
JUDGE_BLAS_CALL(cublasGetPointerMode, cublasPointerMode_t* mode);
JUDGE_BLAS_CALL(cublasSetMathMode, cublasMath_t mode);
JUDGE_BLAS_CALL(cublasGetMathMode, cublasMath_t* mode);
JUDGE_BLAS_CALL(cublasSetWorkspace, void* workspace, size_t bytes);

cublasStatus_t JUDGE_BLAS(cublasSetVector, int n, int size, const void* x, int incx, void* y,
                          int incy);
cublasStatus_t JUDGE_BLAS(cublasGetVector, int n, int size, const void* x, int incx, void* y,
                          int incy);
cublasStatus_t JUDGE_BLAS(cublasSetMatrix, int rows, int cols, int size, const void* A, int lda,
                          void* B, int ldb);
cublasStatus_t JUDGE_BLAS(cublasGetMatrix, int rows, int cols, int size, const void* A, int lda,
                          void* B, int ldb);

JUDGE_BLAS_CALL(cublasSaxpy, int n, const float* alpha, const float* x, int incx, float* y,
                int incy);
JUDGE_BLAS_CALL(cublasDaxpy, int n, const double* alpha, const double* x, int incx, double* y,
                int incy);
JUDGE_BLAS_CALL(cublasSscal, int n, const float* alpha, float* x, int incx);
JUDGE_BLAS_CALL(cublasDscal, int n, const double* alpha, double* x, int incx);
JUDGE_BLAS_CALL(cublasScopy, int n, const float* x, int incx, float* y, int incy);
JUDGE_BLAS_CALL(cublasDcopy, int n, const double* x, int incx, double* y, int incy);
JUDGE_BLAS_CALL(cublasSdot, int n, const float* x, int incx, const float* y, int incy,
                float* result);
JUDGE_BLAS_CALL(cublasDdot, int n, const double* x, int incx, const double* y, int incy,
                double* result);
JUDGE_BLAS_CALL(cublasSasum, int n, const float* x, int incx, float* result);
JUDGE_BLAS_CALL(cublasDasum, int n, const double* x, int incx, double* result);
JUDGE_BLAS_CALL(cublasSnrm2, int n, const float* x, int incx, float* result);
JUDGE_BLAS_CALL(cublasDnrm2, int n, const double* x, int incx, double* result);
JUDGE_BLAS_CALL(cublasIsamax, int n, const float* x, int incx, int* result);
JUDGE_BLAS_CALL(cublasIdamax, int n, const double* x, int incx, int* result);

JUDGE_BLAS_CALL(cublasSgemv, cublasOperation_t trans, int m, int n, const float* alpha,
                const float* A, int lda, const float* x, int incx, const float* beta, float* y,
                int incy);
JUDGE_BLAS_CALL(cublasDgemv, cublasOperation_t trans, int m, int n, const double* alpha,
                const double* A, int lda, const double* x, int incx, const double* beta, double* y,
                int incy);

#define JUDGE_GEMM_FORMS(T, plain, batched, strided)                                              \
    JUDGE_GEMM(plain, const T* alpha, const T* A, int lda, const T* B, int ldb, const T* beta,    \
               T* C, int ldc);                                                                    \
    JUDGE_GEMM(batched, const T* alpha, const T* const A[], int lda, const T* const B[], int ldb, \
               const T* beta, T* const C[], int ldc, int count);                                  \
    JUDGE_GEMM(strided, const T* alpha, const T* A, int lda, long long strideA, const T* B,       \
               int ldb, long long strideB, const T* beta, T* C, int ldc, long long strideC,       \
               int count)

JUDGE_GEMM_FORMS(__half, cublasHgemm, cublasHgemmBatched, cublasHgemmStridedBatched);
JUDGE_GEMM_FORMS(float, cublasSgemm, cublasSgemmBatched, cublasSgemmStridedBatched);
JUDGE_GEMM_FORMS(double, cublasDgemm, cublasDgemmBatched, cublasDgemmStridedBatched);

JUDGE_GEMM(cublasSgemmEx, const float* alpha, const void* A, cudaDataType Atype, int lda,
           const void* B, cudaDataType Btype, int ldb, const float* beta, void* C,
           cudaDataType Ctype, int ldc);
}

// Older code, and muBLAS, name the type of the arithmetic with a data type.
struct judge_compute_type {
    judge_compute_type(cublasComputeType_t type) : type(type) {}
    judge_compute_type(cudaDataType data)
        : type(data == CUDA_R_16F   ? CUBLAS_COMPUTE_16F
               : data == CUDA_R_32F ? CUBLAS_COMPUTE_32F
               : data == CUDA_R_64F ? CUBLAS_COMPUTE_64F
               : data == CUDA_R_32I ? CUBLAS_COMPUTE_32I
                                    : cublasComputeType_t(0)) {}

    cublasComputeType_t type;
};

extern "C" {

JUDGE_GEMM(cublasGemmEx, const void* alpha, const void* A, cudaDataType Atype, int lda,
           const void* B, cudaDataType Btype, int ldb, const void* beta, void* C,
           cudaDataType Ctype, int ldc, judge_compute_type compute, cublasGemmAlgo_t algo);
JUDGE_GEMM(cublasGemmBatchedEx, const void* alpha, const void* const A[], cudaDataType Atype,
           int lda, const void* const B[], cudaDataType Btype, int ldb, const void* beta,
           void* const C[], cudaDataType Ctype, int ldc, int count, judge_compute_type compute,
           cublasGemmAlgo_t algo);
JUDGE_GEMM(cublasGemmStridedBatchedEx, const void* alpha, const void* A, cudaDataType Atype,
           int lda, long long strideA, const void* B, cudaDataType Btype, int ldb,
           long long strideB, const void* beta, void* C, cudaDataType Ctype, int ldc,
           long long strideC, int count, judge_compute_type compute, cublasGemmAlgo_t algo);
}

// The names behind NVIDIA's macros, which some programs spell out.
#define cublasCreate_v2 cublasCreate
#define cublasDestroy_v2 cublasDestroy
#define cublasGetVersion_v2 cublasGetVersion
#define cublasSetStream_v2 cublasSetStream
#define cublasGetStream_v2 cublasGetStream
#define cublasSetPointerMode_v2 cublasSetPointerMode
#define cublasGetPointerMode_v2 cublasGetPointerMode
#define cublasSetWorkspace_v2 cublasSetWorkspace
#define cublasSaxpy_v2 cublasSaxpy
#define cublasDaxpy_v2 cublasDaxpy
#define cublasSscal_v2 cublasSscal
#define cublasDscal_v2 cublasDscal
#define cublasScopy_v2 cublasScopy
#define cublasDcopy_v2 cublasDcopy
#define cublasSdot_v2 cublasSdot
#define cublasDdot_v2 cublasDdot
#define cublasSasum_v2 cublasSasum
#define cublasDasum_v2 cublasDasum
#define cublasSnrm2_v2 cublasSnrm2
#define cublasDnrm2_v2 cublasDnrm2
#define cublasSgemv_v2 cublasSgemv
#define cublasDgemv_v2 cublasDgemv
#define cublasSgemm_v2 cublasSgemm
#define cublasDgemm_v2 cublasDgemm
#define cublasIsamax_v2 cublasIsamax
#define cublasIdamax_v2 cublasIdamax
