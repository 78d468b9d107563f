// cuBLAS's operations on vectors, and gemv. Sums are taken in double, and rounded once.
#include <cmath>

#include "libraries/blas.h"

namespace sim::libraries {
namespace {

template <class T>
LibraryWork::Demand streaming(int64_t elements) {
    return {"memory", uint64_t(std::max<int64_t>(elements, 0)) * sizeof(T)};
}

template <class T>
cublasStatus_t axpy(const char* api, cublasHandle_t handle, int n, const T* alpha, const T* x,
                    int incx, T* y, int incy) {
    return with_handle(handle, api, [&](BlasHandle& self) {
        if (n <= 0) return;
        const Scalar scale(self, api, "alpha", alpha, sizeof(T));
        const Vector<T> from{"x", self.gpu, x, n, incx}, to{"y", self.gpu, y, n, incy};
        queue(self, api, streaming<T>(3 * int64_t{n}), [=](Operands& operands) {
            const T factor = scale.value<T>(operands);
            if (factor == 0) return;
            const auto terms = from.read(operands), before = to.read(operands);
            const auto sums = to.write(operands);
            for (int i = 0; i < n; ++i) sums[i] = std::fma(factor, terms[i], before[i]);
        });
    });
}

template <class T>
cublasStatus_t scal(const char* api, cublasHandle_t handle, int n, const T* alpha, T* x, int incx) {
    return with_handle(handle, api, [&](BlasHandle& self) {
        if (n <= 0 || incx <= 0) return;
        const Scalar scale(self, api, "alpha", alpha, sizeof(T));
        const Vector<T> vector{"x", self.gpu, x, n, incx};
        queue(self, api, streaming<T>(2 * int64_t{n}), [=](Operands& operands) {
            const T factor = scale.value<T>(operands);
            const auto before = vector.read(operands);
            const auto after = vector.write(operands);
            for (int i = 0; i < n; ++i) after[i] = factor * before[i];
        });
    });
}

template <class T>
cublasStatus_t copy(const char* api, cublasHandle_t handle, int n, const T* x, int incx, T* y,
                    int incy) {
    return with_handle(handle, api, [&](BlasHandle& self) {
        if (n <= 0) return;
        const Vector<T> from{"x", self.gpu, x, n, incx}, to{"y", self.gpu, y, n, incy};
        queue(self, api, streaming<T>(2 * int64_t{n}), [=](Operands& operands) {
            const auto values = from.read(operands);
            const auto copies = to.write(operands);
            for (int i = 0; i < n; ++i) copies[i] = values[i];
        });
    });
}

// The result goes to the host, which waits for it, or else to the device.
template <class Result, class Reduce>
void queue_reduction(const BlasHandle& self, const char* api, LibraryWork::Demand demand,
                     Result* result, Reduce reduce) {
    const Scalar checked(self, api, "result", result, sizeof(Result));
    if (self.pointers == CUBLAS_POINTER_MODE_HOST) {
        const auto value = std::make_shared<Result>();
        queue(self, api, demand, [=](Operands& operands) { *value = reduce(operands); }, true);
        output(result) = *value;
        return;
    }
    const Vector<Result> place{"result", self.gpu, result, 1, 1};
    queue(self, api, demand, [=](Operands& operands) {
        const Result value = reduce(operands);
        place.write(operands)[0] = value;
    });
}

template <class T>
cublasStatus_t dot(const char* api, cublasHandle_t handle, int n, const T* x, int incx, const T* y,
                   int incy, T* result) {
    return with_handle(handle, api, [&](BlasHandle& self) {
        n = std::max(n, 0);
        const Vector<T> first{"x", self.gpu, x, n, incx}, second{"y", self.gpu, y, n, incy};
        queue_reduction(self, api, streaming<T>(2 * int64_t{n}), result, [=](Operands& operands) {
            const auto a = first.read(operands), b = second.read(operands);
            double sum = 0;
            for (int i = 0; i < n; ++i) sum += double(a[i]) * b[i];
            return sum;
        });
    });
}

template <class T, class Result>
cublasStatus_t summarise(const char* api, cublasHandle_t handle, int n, const T* x, int incx,
                         Result* result, Result (*summary)(Strided<const T>)) {
    return with_handle(handle, api, [&](BlasHandle& self) {
        const Vector<T> vector{"x", self.gpu, x, incx > 0 ? std::max(n, 0) : 0, incx};
        queue_reduction(self, api, streaming<T>(n), result,
                        [=](Operands& operands) { return summary(vector.read(operands)); });
    });
}

template <class T>
T sum_of_magnitudes(Strided<const T> values) {
    double sum = 0;
    for (int i = 0; i < values.count; ++i) sum += std::abs(values[i]);
    return sum;
}

template <class T>
T norm(Strided<const T> values) {
    long double sum = 0;  // Its range holds the square of any double.
    for (int i = 0; i < values.count; ++i) sum += static_cast<long double>(values[i]) * values[i];
    return std::sqrt(sum);
}

// Counted from 1, as in Fortran.
template <class T>
int largest_magnitude(Strided<const T> values) {
    int best = 0;
    for (int i = 1; i < values.count; ++i)
        if (std::abs(values[i]) > std::abs(values[best])) best = i;
    return values.count ? best + 1 : 0;
}

template <class T>
cublasStatus_t gemv(const char* api, cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                    const T* alpha, const T* A, int lda, const T* x, int incx, const T* beta, T* y,
                    int incy) {
    return with_handle(handle, api, [&](BlasHandle& self) {
        if (m <= 0 || n <= 0) return;
        if (lda < m) {
            refuse_blas(CUBLAS_STATUS_INVALID_VALUE, api, "leading",
                        {{"argument", "lda"}, {"value", lda}, {"rows", m}, {"matrix", "A"}});
        }
        const Scalar scale(self, api, "alpha", alpha, sizeof(T)),
            kept(self, api, "beta", beta, sizeof(T));
        const bool turned = trans != CUBLAS_OP_N;
        const LibraryArray matrix{"A",         self.gpu,    address_of(A), sizeof(T),
                                  uint64_t(m), uint64_t(n), uint64_t(lda)};
        const Vector<T> from{"x", self.gpu, x, turned ? m : n, incx},
            to{"y", self.gpu, y, turned ? n : m, incy};
        queue(self, api, streaming<T>(int64_t{m} * n), [=](Operands& operands) {
            const T factor = scale.value<T>(operands), keep = kept.value<T>(operands);
            operands.check_extent(to.array(), true);
            std::vector<double> sums(to.count);
            if (factor != 0) {
                const T* column = reinterpret_cast<const T*>(operands.read(matrix));
                const auto values = from.read(operands);
                for (int j = 0; j < n; ++j, column += lda)
                    for (int i = 0; i < m; ++i)
                        sums[turned ? j : i] += double(column[i]) * values[turned ? i : j];
            }
            if (keep != 0) to.read(operands);
            const auto results = to.write(operands);
            for (int i = 0; i < to.count; ++i)
                results[i] = factor * sums[i] + (keep != 0 ? double(keep) * results[i] : 0);
        });
    });
}

}  // namespace
}  // namespace sim::libraries

#define VECTOR_CALLS(T, S, s)                                                                      \
    cublasStatus_t cublas##S##axpy(cublasHandle_t handle, int n, const T* alpha, const T* x,       \
                                   int incx, T* y, int incy) {                                     \
        return axpy(__func__, handle, n, alpha, x, incx, y, incy);                                 \
    }                                                                                              \
    cublasStatus_t cublas##S##scal(cublasHandle_t handle, int n, const T* alpha, T* x, int incx) { \
        return scal(__func__, handle, n, alpha, x, incx);                                          \
    }                                                                                              \
    cublasStatus_t cublas##S##copy(cublasHandle_t handle, int n, const T* x, int incx, T* y,       \
                                   int incy) {                                                     \
        return copy(__func__, handle, n, x, incx, y, incy);                                        \
    }                                                                                              \
    cublasStatus_t cublas##S##dot(cublasHandle_t handle, int n, const T* x, int incx, const T* y,  \
                                  int incy, T* result) {                                           \
        return dot(__func__, handle, n, x, incx, y, incy, result);                                 \
    }                                                                                              \
    cublasStatus_t cublas##S##asum(cublasHandle_t handle, int n, const T* x, int incx,             \
                                   T* result) {                                                    \
        return summarise(__func__, handle, n, x, incx, result, sum_of_magnitudes<T>);              \
    }                                                                                              \
    cublasStatus_t cublas##S##nrm2(cublasHandle_t handle, int n, const T* x, int incx,             \
                                   T* result) {                                                    \
        return summarise(__func__, handle, n, x, incx, result, norm<T>);                           \
    }                                                                                              \
    cublasStatus_t cublasI##s##amax(cublasHandle_t handle, int n, const T* x, int incx,            \
                                    int* result) {                                                 \
        return summarise(__func__, handle, n, x, incx, result, largest_magnitude<T>);              \
    }                                                                                              \
    cublasStatus_t cublas##S##gemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n,   \
                                   const T* alpha, const T* A, int lda, const T* x, int incx,      \
                                   const T* beta, T* y, int incy) {                                \
        return gemv(__func__, handle, trans, m, n, alpha, A, lda, x, incx, beta, y, incy);         \
    }

using namespace sim::libraries;

VECTOR_CALLS(float, S, s)
VECTOR_CALLS(double, D, d)
