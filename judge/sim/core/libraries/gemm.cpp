// cuBLAS's matrix products: their forms, and the checks of their arguments.
#include <cstdio>
#include <cstring>

#include "libraries/blas.h"
#include "libraries/product.h"

namespace sim::libraries {
namespace {

struct GemmMatrix {
    const void* pointer;  // In a batch with `has_lists`, to a list of pointers on the device.
    cudaDataType type;
    int leading;
    long long stride = 0;  // In elements, from one matrix of a batch to the next.
};

struct Gemm {
    const char* api;
    const char* routine;  // As cuBLAS's message about an argument names it.
    cublasOperation_t transa, transb;
    int m, n, k;
    const void *alpha, *beta;
    GemmMatrix a, b, c;
    cublasComputeType_t compute;
    int count = 1;
    bool has_lists = false;
};

std::optional<cudaDataType> arithmetic_of(const Gemm& gemm) {
    const cudaDataType in = gemm.a.type, out = gemm.c.type;
    const auto only_if = [&](bool condition, cudaDataType type) {
        return condition && in == gemm.b.type ? std::optional(type) : std::nullopt;
    };
    const bool is_narrow = in == CUDA_R_16F || in == CUDA_R_16BF;
    switch (gemm.compute) {
        case CUBLAS_COMPUTE_16F:
        case CUBLAS_COMPUTE_16F_PEDANTIC:
            return only_if(in == CUDA_R_16F && out == in, CUDA_R_16F);
        case CUBLAS_COMPUTE_64F:
        case CUBLAS_COMPUTE_64F_PEDANTIC:
            return only_if(in == CUDA_R_64F && out == in, CUDA_R_64F);
        case CUBLAS_COMPUTE_32I:
        case CUBLAS_COMPUTE_32I_PEDANTIC:
            return only_if(in == CUDA_R_8I && out == CUDA_R_32I, CUDA_R_32I);
        case CUBLAS_COMPUTE_32F:
        case CUBLAS_COMPUTE_32F_PEDANTIC:
        case CUBLAS_COMPUTE_32F_FAST_16F:
        case CUBLAS_COMPUTE_32F_FAST_16BF:
        case CUBLAS_COMPUTE_32F_FAST_TF32:
            return only_if(out == CUDA_R_32F ? is_narrow || in == out || in == CUDA_R_8I
                                             : is_narrow && in == out,
                           CUDA_R_32F);
    }
    return {};
}

bool narrows_floats(const Gemm& gemm, const BlasHandle& handle) {
    const int math = handle.math & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    const bool by_mode = math == CUBLAS_TENSOR_OP_MATH || math == CUBLAS_TF32_TENSOR_OP_MATH;
    return gemm.a.type == CUDA_R_32F && (gemm.compute >= CUBLAS_COMPUTE_32F_FAST_16F ||
                                         (gemm.compute == CUBLAS_COMPUTE_32F && by_mode));
}

Matrix matrix_of(const char* name, int gpu, const GemmMatrix& given, cublasOperation_t operation,
                 int rows, int columns) {
    const bool turned = operation != CUBLAS_OP_N;
    if (turned) std::swap(rows, columns);
    return {{name, gpu, address_of(given.pointer), size_of(given.type), uint64_t(rows),
             uint64_t(columns), uint64_t(given.leading)},
            given.type,
            turned};
}

// cuBLAS also prints the position of the first bad argument.
void check_arguments(const Gemm& gemm, const Product& product) {
    const auto check = [&](bool condition, int position, const char* reason, Fields fields) {
        if (condition) return;
        std::printf(" ** On entry to %s parameter number %d had an illegal value\n", gemm.routine,
                    position);
        refuse_blas(CUBLAS_STATUS_INVALID_VALUE, gemm.api, reason, std::move(fields));
    };
    int position = 0;
    for (const auto& [name, is_valid] : {std::pair("transa", unsigned(gemm.transa) <= CUBLAS_OP_C),
                                         {"transb", unsigned(gemm.transb) <= CUBLAS_OP_C},
                                         {"m", gemm.m >= 0},
                                         {"n", gemm.n >= 0},
                                         {"k", gemm.k >= 0}})
        check(is_valid, ++position, "argument", {{"argument", name}});
    const bool has_types = std::string_view(gemm.api).ends_with("Ex");
    const auto check_leading = [&](const char* name, int leading, const Matrix& matrix, int at) {
        const int64_t rows = std::max<int64_t>(matrix.array.rows, 1);
        check(leading >= rows, at, "leading",
              {{"argument", name},
               {"value", leading},
               {"rows", rows},
               {"matrix", matrix.array.name}});
    };
    check_leading("lda", gemm.a.leading, product.a, has_types ? 9 : 8);
    check_leading("ldb", gemm.b.leading, product.b, has_types ? 12 : 10);
    check_leading("ldc", gemm.c.leading, product.c, has_types ? 16 : 13);
    check(gemm.count >= 0, has_types ? 17 : 14, "argument", {{"argument", "batchCount"}});
}

LibraryWork::Demand demand_of(const Gemm& gemm, const Product& product) {
    const char* unit = gemm.a.type == CUDA_R_64F   ? "double"
                       : gemm.a.type != CUDA_R_32F ? "half"
                       : product.narrows_floats    ? "tf32"
                                                   : "float";
    uint64_t bytes = 0;
    for (const Matrix* matrix : {&product.a, &product.b, &product.c})
        bytes += matrix->array.rows * matrix->array.columns * matrix->array.element_size;
    return {unit, bytes * gemm.count, uint64_t{2} * gemm.m * gemm.n * gemm.k * gemm.count};
}

// Moves the matrix to member `index` of its batch.
void select(Operands& operands, const Gemm& gemm, const GemmMatrix& given, int index,
            LibraryArray& array) {
    array.address = address_of(given.pointer);
    if (!gemm.has_lists) {
        array.address += index * given.stride * array.element_size;
        return;
    }
    const char* name = *array.name == 'A' ? "Aarray" : *array.name == 'B' ? "Barray" : "Carray";
    const LibraryArray entry{name, array.gpu, array.address + index * sizeof(void*), sizeof(void*),
                             1};
    std::memcpy(&array.address, operands.read(entry), sizeof(void*));
}

cublasStatus_t run_gemm(cublasHandle_t handle, const Gemm& gemm) {
    return with_handle(handle, gemm.api, [&](BlasHandle& self) {
        Product product{matrix_of("A", self.gpu, gemm.a, gemm.transa, gemm.m, gemm.k),
                        matrix_of("B", self.gpu, gemm.b, gemm.transb, gemm.k, gemm.n),
                        matrix_of("C", self.gpu, gemm.c, CUBLAS_OP_N, gemm.m, gemm.n), CUDA_R_32F,
                        narrows_floats(gemm, self)};
        check_arguments(gemm, product);
        for (const cudaDataType complex : {CUDA_C_32F, CUDA_C_64F, CUDA_C_8I})
            if (gemm.a.type == complex) fail_unsupported("complex_blas");
        const auto arithmetic = arithmetic_of(gemm);
        if (!arithmetic) refuse_blas(CUBLAS_STATUS_NOT_SUPPORTED, gemm.api, "types");
        product.arithmetic = *arithmetic;
        if (arithmetic == CUDA_R_32I && (gemm.a.leading | gemm.b.leading) % 4)
            refuse_blas(CUBLAS_STATUS_NOT_SUPPORTED, gemm.api, "integer_alignment");
        if (!gemm.m || !gemm.n || !gemm.count) return;
        const Scalar alpha(self, gemm.api, "alpha", gemm.alpha, size_of(*arithmetic)),
            beta(self, gemm.api, "beta", gemm.beta, size_of(*arithmetic));
        queue(self, gemm.api, demand_of(gemm, product), [=](Operands& operands) {
            const double scale = read_number(alpha.bytes(operands), product.arithmetic),
                         keep = read_number(beta.bytes(operands), product.arithmetic);
            Product one = product;
            for (int index = 0; index < gemm.count; ++index) {
                select(operands, gemm, gemm.a, index, one.a.array);
                select(operands, gemm, gemm.b, index, one.b.array);
                select(operands, gemm, gemm.c, index, one.c.array);
                multiply(operands, one, scale, keep);
            }
        });
    });
}

}  // namespace
}  // namespace sim::libraries

using namespace sim::libraries;

#define GEMM(name, ...)                                                                            \
    cublasStatus_t name(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, \
                        int m, int n, int k, __VA_ARGS__)
#define RUN_GEMM(routine, ...) \
    return run_gemm(handle, {__func__, routine, transa, transb, m, n, k, alpha, beta, __VA_ARGS__})

#define GEMM_FORMS(T, S, type, compute)                                                            \
    GEMM(cublas##S##gemm, const T* alpha, const T* A, int lda, const T* B, int ldb, const T* beta, \
         T* C, int ldc) {                                                                          \
        RUN_GEMM(#S "GEMM ", {A, type, lda}, {B, type, ldb}, {C, type, ldc}, compute);             \
    }                                                                                              \
    GEMM(cublas##S##gemmBatched, const T* alpha, const T* const A[], int lda, const T* const B[],  \
         int ldb, const T* beta, T* const C[], int ldc, int count) {                               \
        RUN_GEMM(#S "gemmBatched", {A, type, lda}, {B, type, ldb}, {C, type, ldc}, compute, count, \
                 true);                                                                            \
    }                                                                                              \
    GEMM(cublas##S##gemmStridedBatched, const T* alpha, const T* A, int lda, long long strideA,    \
         const T* B, int ldb, long long strideB, const T* beta, T* C, int ldc, long long strideC,  \
         int count) {                                                                              \
        RUN_GEMM(#S "gemmStridedBatched", {A, type, lda, strideA}, {B, type, ldb, strideB},        \
                 {C, type, ldc, strideC}, compute, count);                                         \
    }

GEMM_FORMS(__half, H, CUDA_R_16F, CUBLAS_COMPUTE_16F)
GEMM_FORMS(float, S, CUDA_R_32F, CUBLAS_COMPUTE_32F)
GEMM_FORMS(double, D, CUDA_R_64F, CUBLAS_COMPUTE_64F)

GEMM(cublasSgemmEx, const float* alpha, const void* A, cudaDataType Atype, int lda, const void* B,
     cudaDataType Btype, int ldb, const float* beta, void* C, cudaDataType Ctype, int ldc) {
    RUN_GEMM("SGEMM_EX ", {A, Atype, lda}, {B, Btype, ldb}, {C, Ctype, ldc}, CUBLAS_COMPUTE_32F);
}

GEMM(cublasGemmEx, const void* alpha, const void* A, cudaDataType Atype, int lda, const void* B,
     cudaDataType Btype, int ldb, const void* beta, void* C, cudaDataType Ctype, int ldc,
     judge_compute_type compute, cublasGemmAlgo_t) {
    RUN_GEMM("GEMM_EX ", {A, Atype, lda}, {B, Btype, ldb}, {C, Ctype, ldc}, compute.type);
}

GEMM(cublasGemmBatchedEx, const void* alpha, const void* const A[], cudaDataType Atype, int lda,
     const void* const B[], cudaDataType Btype, int ldb, const void* beta, void* const C[],
     cudaDataType Ctype, int ldc, int count, judge_compute_type compute, cublasGemmAlgo_t) {
    RUN_GEMM("GemmBatchedEx", {A, Atype, lda}, {B, Btype, ldb}, {C, Ctype, ldc}, compute.type,
             count, true);
}

GEMM(cublasGemmStridedBatchedEx, const void* alpha, const void* A, cudaDataType Atype, int lda,
     long long strideA, const void* B, cudaDataType Btype, int ldb, long long strideB,
     const void* beta, void* C, cudaDataType Ctype, int ldc, long long strideC, int count,
     judge_compute_type compute, cublasGemmAlgo_t) {
    RUN_GEMM("GemmStridedBatchedEx", {A, Atype, lda, strideA}, {B, Btype, ldb, strideB},
             {C, Ctype, ldc, strideC}, compute.type, count);
}
