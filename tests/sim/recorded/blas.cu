// cuBLAS's results and statuses. The values are small integers, so the order of a sum is no matter.
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <cstdio>
#include <vector>

#define SHOW(call) printf("%s: %d\n", #call, int(call))

cublasHandle_t h;
constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T, H = CUBLAS_OP_C;
constexpr cublasGemmAlgo_t ANY = CUBLAS_GEMM_DEFAULT;
constexpr int kCount = 192;

template <class E>
struct Array {
    E* p;
    int count;
    explicit Array(int seed, int count = kCount) : count(count) {
        std::vector<E> values;
        for (int i = 0; i < count; ++i)
            values.push_back(E(seed < 0 ? NAN : float((i * i * 3 + i * seed + seed) % 11 - 5)));
        cudaMalloc(&p, count * sizeof(E));
        cudaMemcpy(p, values.data(), count * sizeof(E), cudaMemcpyHostToDevice);
    }
    ~Array() { cudaFree(p); }
    operator E*() const { return p; }
    void print(int most = 24) const {
        std::vector<E> values(count);
        cudaMemcpy(values.data(), p, count * sizeof(E), cudaMemcpyDeviceToHost);
        for (int i = 0; i < most; ++i) {
            const double value = float(values[i]);
            value == value ? printf(" %.9g", value + 0.0) : printf(" nan");
        }
        printf("\n");
    }
};

#define RESULT(array, most, call) (printf("%s: %d\n", #call, int(call)), array.print(most))

const float one = 1, zero = 0, two = 2, minus = -3;
const double one64 = 1, two64 = 2;

void handles() {
    SHOW(cublasCreate(&h));
    cudaStream_t stream, found;
    cudaStreamCreate(&stream);
    SHOW(cublasSetStream(h, stream));
    SHOW(cublasGetStream(h, &found));
    SHOW(found == stream);
    SHOW(cublasSetStream(h, nullptr));
    SHOW(cublasSetStream(nullptr, stream));
    SHOW(cublasDestroy(nullptr));
    cublasPointerMode_t pointers;
    SHOW(cublasGetPointerMode(h, &pointers));
    SHOW(pointers);
    SHOW(cublasSetPointerMode(h, cublasPointerMode_t(2)));
    cublasMath_t math;
    SHOW(cublasGetMathMode(h, &math));
    SHOW(math);
    SHOW(cublasSetMathMode(h, cublasMath_t(77)));
    SHOW(cublasSetMathMode(h, CUBLAS_PEDANTIC_MATH));
    SHOW(cublasSetMathMode(h, CUBLAS_DEFAULT_MATH));
    for (int status : {0, 1, 3, 7, 8, 11, 13, 14, 15, 16, 99})
        printf("%s, %s\n", cublasGetStatusName(cublasStatus_t(status)),
               cublasGetStatusString(cublasStatus_t(status)));
}

void copies() {
    Array<float> x(1);
    float host[24] = {10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21};
    RESULT(x, 12, cublasSetVector(3, 4, host, 2, x, 3));
    RESULT(x, 12, cublasSetMatrix(2, 3, 4, host, 3, x, 4));
    SHOW(cublasGetVector(4, 4, x, 2, host, 1));
    SHOW(cublasGetMatrix(2, 2, 4, x, 5, host + 4, 3));
    for (int i = 0; i < 10; ++i) SHOW(host[i]);
    SHOW(cublasSetVector(3, 4, host, 0, x, 1));
    SHOW(cublasSetVector(3, 4, host, 1, x, -1));
    SHOW(cublasSetVector(3, 0, host, 1, x, 1));
    SHOW(cublasSetVector(0, 4, host, 1, x, 1));
    SHOW(cublasSetVector(-1, 4, host, 1, x, 1));
    SHOW(cublasSetMatrix(-1, 2, 4, host, 3, x, 3));
    SHOW(cublasSetMatrix(0, 2, 4, host, 3, x, 3));
    SHOW(cublasSetMatrix(2, 2, 4, host, 0, x, 3));
    SHOW(cublasSetMatrix(3, 2, 4, host, 2, x, 3));
    SHOW(cudaGetLastError());
}

void vectors() {
    Array<float> x(1), y(2), nans(-1), scalar(3);
    RESULT(y, 12, cublasSaxpy(h, 7, &two, x, 1, y, 1));
    RESULT(y, 12, cublasSaxpy(h, 4, &minus, x, 2, y, 3));
    RESULT(y, 12, cublasSaxpy(h, 4, &one, x, -2, y, 1));
    RESULT(y, 12, cublasSaxpy(h, 4, &one, x, 1, y, -3));
    RESULT(y, 12, cublasSaxpy(h, 4, &one, x, 0, y, 1));
    RESULT(y, 12, cublasSaxpy(h, 4, &zero, nans, 1, y, 1));
    RESULT(y, 12, cublasSaxpy(h, 0, &one, x, 1, y, 1));
    RESULT(y, 12, cublasSaxpy(h, -1, &one, x, 1, y, 1));
    SHOW(cublasSaxpy(nullptr, 4, &one, x, 1, y, 1));
    RESULT(y, 12, cublasSscal(h, 4, &two, y, 2));
    RESULT(y, 12, cublasSscal(h, 4, &two, y, -1));
    RESULT(y, 12, cublasSscal(h, 4, &two, y, 0));
    RESULT(nans, 4, cublasSscal(h, 2, &zero, nans, 1));
    RESULT(y, 12, cublasScopy(h, 4, x, -1, y, 2));
    float sum = 99;
#define SUM(call) (SHOW(call), printf(" %.9g\n", sum), sum = 99)
    SUM(cublasSdot(h, 100, x, 1, y, 1, &sum));
    SUM(cublasSdot(h, 9, x, -2, y, 3, &sum));
    SUM(cublasSdot(h, 9, x, 0, y, 1, &sum));
    SUM(cublasSdot(h, 0, x, 1, y, 1, &sum));
    SUM(cublasSdot(h, -1, x, 1, y, 1, &sum));
    SUM(cublasSasum(h, 9, x, 2, &sum));
    SUM(cublasSasum(h, 9, x, -1, &sum));
    SUM(cublasSnrm2(h, 1, x, 1, &sum));
    SUM(cublasSnrm2(h, 0, x, 1, &sum));
    int index = 99;
    SHOW(cublasIsamax(h, 20, x, 1, &index));
    SHOW(index);
    SHOW(cublasIsamax(h, 0, x, 1, &index));
    SHOW(index);
    SHOW(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
    RESULT(scalar, 3, cublasSdot(h, 5, x, 1, y, 1, scalar + 1));
    RESULT(y, 12, cublasSaxpy(h, 6, scalar + 1, x, 1, y, 1));
    RESULT(y, 12, cublasSgemm(h, N, N, 2, 2, 2, scalar, x, 2, x, 2, scalar + 2, y, 2));
    SHOW(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST));
    Array<double> u(4), v(5);
    double wide = 0;
    RESULT(v, 12, cublasDaxpy(h, 5, &two64, u, 1, v, 2));
    SHOW(cublasDdot(h, 30, u, 1, v, 1, &wide));
    SHOW(wide);
}

void matrix_times_vector() {
    Array<float> A(1), x(2), y(3), nans(-1), fresh(-1);
    RESULT(y, 8, cublasSgemv(h, N, 3, 5, &two, A, 4, x, 1, &minus, y, 1));
    RESULT(y, 12, cublasSgemv(h, T, 3, 5, &one, A, 3, x, 2, &one, y, 2));
    RESULT(y, 8, cublasSgemv(h, H, 3, 5, &one, A, 3, x, -1, &zero, y, -1));
    RESULT(fresh, 4, cublasSgemv(h, N, 3, 2, &one, A, 3, x, 1, &zero, fresh, 1));
    RESULT(y, 4, cublasSgemv(h, N, 3, 2, &zero, nans, 3, x, 1, &two, y, 1));
    RESULT(y, 4, cublasSgemv(h, N, 3, 0, &one, A, 3, x, 1, &two, y, 1));
    SHOW(cublasSgemv(h, cublasOperation_t(9), 3, 2, &one, A, 3, x, 1, &one, y, 1));
    SHOW(cublasSgemv(h, N, -1, 2, &one, A, 3, x, 1, &one, y, 1));
    SHOW(cublasSgemv(h, N, 3, -1, &one, A, 3, x, 1, &one, y, 1));
    SHOW(cublasSgemv(h, N, 3, 2, &one, A, 2, x, 1, &one, y, 1));
    SHOW(cublasSgemv(h, T, 3, 2, &one, A, 2, x, 1, &one, y, 1));
    SHOW(cublasSgemv(h, N, 0, 2, &one, A, 0, x, 1, &one, y, 1));
    SHOW(cublasSgemv(h, N, 3, 2, &one, A, 3, x, 0, &one, y, 1));
    SHOW(cublasSgemv(h, N, 3, 2, &one, A, 3, x, 1, &one, y, 0));
    Array<double> B(4), u(5), v(6);
    RESULT(v, 6, cublasDgemv(h, T, 4, 5, &two64, B, 6, u, 1, &one64, v, 1));
}

void products() {
    Array<float> A(1), B(2), nans(-1);
    for (cublasOperation_t a : {N, T})
        for (cublasOperation_t b : {N, T, H}) {
            Array<float> C(3);
            RESULT(C, 16, cublasSgemm(h, a, b, 3, 4, 5, &two, A, 6, B, 7, &minus, C, 4));
        }
    Array<float> C(3), fresh(-1);
    RESULT(fresh, 6, cublasSgemm(h, N, N, 2, 2, 3, &one, A, 2, B, 3, &zero, fresh, 2));
    RESULT(C, 6, cublasSgemm(h, N, N, 2, 2, 3, &zero, nans, 2, B, 3, &two, C, 2));
    RESULT(C, 6, cublasSgemm(h, N, N, 2, 2, 0, &one, A, 2, B, 1, &two, C, 2));
    RESULT(C, 6, cublasSgemm(h, N, N, 0, 2, 3, &one, A, 1, B, 3, &two, C, 1));
    SHOW(cublasSgemm(nullptr, N, N, 2, 3, 4, &one, A, 2, B, 4, &one, C, 2));
    SHOW(cublasSgemm(h, cublasOperation_t(9), N, 2, 3, 4, &one, A, 4, B, 4, &one, C, 2));
    SHOW(cublasSgemm(h, N, cublasOperation_t(3), 2, 3, 4, &one, A, 4, B, 4, &one, C, 2));
    SHOW(cublasSgemm(h, N, N, -1, 3, 4, &one, A, 2, B, 4, &one, C, 2));
    SHOW(cublasSgemm(h, N, N, 2, -1, 4, &one, A, 2, B, 4, &one, C, 2));
    SHOW(cublasSgemm(h, N, N, 2, 3, -1, &one, A, 2, B, 4, &one, C, 2));
    SHOW(cublasSgemm(h, N, N, 2, 3, 4, &one, A, 1, B, 4, &one, C, 2));
    SHOW(cublasSgemm(h, T, N, 2, 3, 4, &one, A, 3, B, 4, &one, C, 2));
    SHOW(cublasSgemm(h, N, N, 2, 3, 4, &one, A, 2, B, 3, &one, C, 2));
    SHOW(cublasSgemm(h, N, T, 2, 3, 4, &one, A, 2, B, 2, &one, C, 2));
    SHOW(cublasSgemm(h, N, T, 2, 3, 4, &one, A, 2, B, 3, &one, C, 1));
    SHOW(cublasSgemm(h, N, N, 0, 3, 4, &one, A, 0, B, 4, &one, C, 0));
    SHOW(cublasSgemm(h, N, N, 2, 3, 0, &one, A, 2, B, 0, &one, C, 2));
    SHOW(cublasSgemm(h, N, N, 2, 0, 4, &one, A, 1, B, 4, &one, C, 2));
    SHOW(cublasSgemm(h, N, N, 2, 3, 4, nullptr, A, 2, B, 4, &one, C, 2));
    Array<double> D(4), E(5), F(6);
    RESULT(F, 9, cublasDgemm(h, T, N, 3, 3, 7, &two64, D, 7, E, 8, &one64, F, 3));
    Array<__half> a(4), b(5), c(6);
    const __half one16 = 1.0f, two16 = 2.0f;
    RESULT(c, 9, cublasHgemm(h, N, T, 3, 3, 7, &two16, a, 3, b, 4, &one16, c, 3));
}

template <class In, class Out, class Scale>
void mixed(cudaDataType in, cudaDataType out, int compute) {
    Array<In> A(1), B(2);
    Array<Out> C(3);
    const Scale alpha = Scale(2.0f), beta = Scale(1.0f);
    const cublasStatus_t status = cublasGemmEx(h, T, N, 4, 4, 8, &alpha, A, in, 8, B, in, 8, &beta,
                                               C, out, 4, cublasComputeType_t(compute), ANY);
    printf("types %d, %d, %d: %d\n", in, out, compute, status);
    C.print(8);
}

void mixed_types() {
    for (int compute : {64, 65}) mixed<__half, __half, __half>(CUDA_R_16F, CUDA_R_16F, compute);
    for (int compute : {68, 69, 74, 75, 77}) {
        mixed<__half, __half, float>(CUDA_R_16F, CUDA_R_16F, compute);
        mixed<__half, float, float>(CUDA_R_16F, CUDA_R_32F, compute);
        mixed<__nv_bfloat16, __nv_bfloat16, float>(CUDA_R_16BF, CUDA_R_16BF, compute);
        mixed<__nv_bfloat16, float, float>(CUDA_R_16BF, CUDA_R_32F, compute);
        mixed<signed char, float, float>(CUDA_R_8I, CUDA_R_32F, compute);
        mixed<float, float, float>(CUDA_R_32F, CUDA_R_32F, compute);
    }
    for (int compute : {70, 71}) mixed<double, double, double>(CUDA_R_64F, CUDA_R_64F, compute);
    for (int compute : {72, 73}) mixed<signed char, int, int>(CUDA_R_8I, CUDA_R_32I, compute);
    mixed<float, __half, float>(CUDA_R_32F, CUDA_R_16F, 68);
    mixed<float, float, __half>(CUDA_R_32F, CUDA_R_32F, 64);
    mixed<__half, float, __half>(CUDA_R_16F, CUDA_R_32F, 64);
    mixed<double, double, float>(CUDA_R_64F, CUDA_R_64F, 68);
    mixed<float, float, double>(CUDA_R_32F, CUDA_R_32F, 70);
    mixed<__nv_bfloat16, __half, float>(CUDA_R_16BF, CUDA_R_16F, 68);
    mixed<int, int, int>(CUDA_R_32I, CUDA_R_32I, 72);
    mixed<float, float, float>(CUDA_R_32F, CUDA_R_32F, 5);
    Array<__half> A(1);
    Array<float> B(2), C(3);
    Array<signed char> small(1);
    Array<int> sums(2);
    const int whole = 1;
    const cudaDataType F16 = CUDA_R_16F, F32 = CUDA_R_32F, I8 = CUDA_R_8I, I32 = CUDA_R_32I;
    const cublasComputeType_t in32 = CUBLAS_COMPUTE_32F, exact = CUBLAS_COMPUTE_32I;
    SHOW(cublasGemmEx(h, N, N, 2, 2, 2, &one, A, F16, 2, B, F32, 2, &one, C, F32, 2, in32, ANY));
    SHOW(cublasGemmEx(h, N, N, 2, 2, 2, &one, A, F16, 1, A, F16, 2, &one, C, F32, 2, in32, ANY));
    SHOW(cublasGemmEx(h, N, N, 2, 2, 2, &one, A, F16, 2, A, F16, 2, &one, C, F32, 1, in32, ANY));
    SHOW(cublasGemmEx(h, T, N, 4, 4, 4, &whole, small, I8, 5, small, I8, 4, &whole, sums, I32, 4,
                      exact, ANY));
    RESULT(C, 4, cublasGemmEx(h, N, N, 2, 2, 2, &one, A, F16, 2, A, F16, 2, &one, C, F32, 2, F32,
                              CUBLAS_GEMM_DEFAULT_TENSOR_OP));
    RESULT(C, 4, cublasSgemmEx(h, N, N, 2, 2, 2, &one, A, F16, 2, A, F16, 2, &one, C, F32, 2));
}

// Each row of A holds one value that TF32, half and bfloat16 cannot, and B is the identity.
void precision() {
    constexpr int n = 256;
    std::vector<float> a(n * n), b(n * n);
    for (int i = 0; i < n; ++i) a[i] = 1 + (i * 37 % 64 + 1) / 16384.0f, b[i * n + i] = 1;
    Array<float> A(1, n * n), B(1, n * n), C(1, n * n);
    cudaMemcpy(A, a.data(), 4 * n * n, cudaMemcpyHostToDevice);
    cudaMemcpy(B, b.data(), 4 * n * n, cudaMemcpyHostToDevice);
    for (cublasMath_t math : {CUBLAS_TF32_TENSOR_OP_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_DEFAULT_MATH}) {
        SHOW(cublasSetMathMode(h, math));
        RESULT(C, 20, cublasSgemm(h, N, N, n, n, n, &one, A, n, B, n, &zero, C, n));
    }
    for (int compute : {68, 74, 75, 77})
        RESULT(C, 20, cublasGemmEx(h, N, N, n, n, n, &one, A, CUDA_R_32F, n, B, CUDA_R_32F, n, &zero,
                                   C, CUDA_R_32F, n, cublasComputeType_t(compute), ANY));
}

void batches() {
    Array<float> A(1), B(2), C(3);
    RESULT(C, 24, cublasSgemmStridedBatched(h, N, T, 2, 3, 4, &two, A, 2, 9, B, 3, 0, &one, C, 2, 7, 3));
    SHOW(cublasSgemmStridedBatched(h, N, N, 2, 3, 4, &two, A, 2, 8, B, 4, 12, &one, C, 2, 6, 0));
    SHOW(cublasSgemmStridedBatched(h, N, N, 2, 3, 4, &two, A, 2, 8, B, 4, 12, &one, C, 2, 6, -1));
    SHOW(cublasSgemmStridedBatched(h, N, N, 2, 3, 4, &two, A, 1, 8, B, 4, 12, &one, C, 2, 6, 2));
    SHOW(cublasSgemmStridedBatched(h, N, N, 2, 3, 4, &two, A, 2, 8, B, 3, 12, &one, C, 2, 6, 2));
    SHOW(cublasSgemmStridedBatched(h, N, N, 2, 3, 4, &two, A, 2, 8, B, 4, 12, &one, C, 1, 6, 2));
    float *listed[] = {A + 16, A, B, B + 32, C + 8, C}, **lists;
    cudaMalloc(&lists, sizeof listed);
    cudaMemcpy(lists, listed, sizeof listed, cudaMemcpyHostToDevice);
    RESULT(C, 16, cublasSgemmBatched(h, T, N, 2, 3, 4, &one, lists, 4, lists + 2, 4, &zero, lists + 4, 2, 2));
    SHOW(cublasSgemmBatched(h, N, N, 2, 3, 4, &one, lists, 2, lists + 2, 4, &zero, lists + 4, 2, -1));
    SHOW(cublasSgemmBatched(h, N, N, 2, 3, 4, &one, lists, 1, lists + 2, 4, &zero, lists + 4, 2, 2));
    const cudaDataType F16 = CUDA_R_16F, F32 = CUDA_R_32F;
    void** any = reinterpret_cast<void**>(lists);
    RESULT(C, 16, cublasGemmBatchedEx(h, N, N, 2, 3, 4, &two, any, F32, 2, any + 2, F32, 4, &one,
                                      any + 4, F32, 2, 2, CUBLAS_COMPUTE_32F, ANY));
    Array<__half> a(4), b(5);
    RESULT(C, 16, cublasGemmStridedBatchedEx(h, N, N, 2, 2, 8, &one, a, F16, 2, 16, b, F16, 8, 16,
                                             &zero, C, F32, 2, 4, 3, CUBLAS_COMPUTE_32F, ANY));
    cudaFree(lists);
}

int main() {
    handles(), copies(), vectors(), matrix_times_vector(), products(), mixed_types();
    precision(), batches();
    SHOW(cublasDestroy(h));
    SHOW(cudaDeviceSynchronize());
}
