// cuBLAS's handles and copies. Where its checks of arguments differ from its manual, these follow
// the recording in tests/sim/recorded.
#include "libraries/blas.h"

#include <algorithm>
#include <cstring>

#include "runtime/allocations.h"
#include "runtime/streams.h"

namespace sim::libraries {
namespace {

using BlasHandles = Handles<cublasHandle_t, BlasHandle, cudaErrorInvalidValue>;

BlasHandles& blas_handles() { return immortal<BlasHandles>(); }

constexpr struct {
    cublasStatus_t status;
    const char *name, *text;
} kStatuses[] = {
#define NAMED(status) CUBLAS_STATUS_##status, "CUBLAS_STATUS_" #status
    {NAMED(SUCCESS), "success"},
    {NAMED(NOT_INITIALIZED), "the library was not initialized"},
    {NAMED(ALLOC_FAILED), "the resource allocation failed"},
    {NAMED(INVALID_VALUE), "an unsupported value or parameter was passed to the function"},
    {NAMED(ARCH_MISMATCH), "the function requires an architectural feature absent from the device"},
    {NAMED(MAPPING_ERROR), "an access to GPU memory space failed"},
    {NAMED(EXECUTION_FAILED), "the function failed to launch on the GPU"},
    {NAMED(INTERNAL_ERROR), "an internal operation failed"},
    {NAMED(NOT_SUPPORTED), "the requested functionality is not supported"},
    {NAMED(LICENSE_ERROR), "the license check failed"},
#undef NAMED
    {cublasStatus_t(2), "unrecognized status", "unrecognized status"},
};

const auto& described_status(cublasStatus_t status) {
    return *std::find_if(kStatuses, std::end(kStatuses) - 1,
                         [&](const auto& each) { return each.status == status; });
}

cublasStatus_t copy_columns(const char* api, cudaMemcpyKind kind, int rows, int columns, int size,
                            const void* from, int from_leading, void* to, int to_leading) {
    const cublasStatus_t status = library_call(CUBLAS_STATUS_MAPPING_ERROR, [&] {
        require_blas_argument(size > 0, api, "elemSize");
        if (rows < 0 || std::min(from_leading, to_leading) <= 0)
            refuse_blas(CUBLAS_STATUS_INVALID_VALUE, api, "copy_shape");
        if (columns < 0 || std::min(from_leading, to_leading) < rows)
            refuse_blas(CUBLAS_STATUS_MAPPING_ERROR, api, "copy_shape");
    });
    if (status != CUBLAS_STATUS_SUCCESS) return status;
    const size_t bytes = size;
    const cudaError_t before = this_thread().last_error;
    const cudaError_t error = cudaMemcpy2D(to, to_leading * bytes, from, from_leading * bytes,
                                           rows * bytes, columns, kind);
    this_thread().last_error = before;
    return error ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

}  // namespace

void refuse_blas(cublasStatus_t status, const char* api, const char* reason, Fields fields) {
    refuse(status, described_status(status).name, api, reason, std::move(fields));
}

void require_blas_argument(bool condition, const char* api, const char* argument) {
    if (!condition)
        refuse_blas(CUBLAS_STATUS_INVALID_VALUE, api, "argument", {{"argument", argument}});
}

cublasStatus_t with_handle(cublasHandle_t handle, const char* api,
                           const std::function<void(BlasHandle&)>& body) {
    return library_call(CUBLAS_STATUS_EXECUTION_FAILED, [&] {
        if (!blas_handles().all().contains(handle))
            refuse_blas(CUBLAS_STATUS_NOT_INITIALIZED, api, "handle");
        body(blas_handles()[handle]);
    });
}

void queue(const BlasHandle& handle, const char* api, LibraryWork::Demand demand,
           std::function<void(Operands&)> compute, bool waits) {
    if (handle.gpu != current_gpu()) {
        const Fields fields{{"api", api}, {"gpu", current_gpu()}, {"owner", handle.gpu}};
        fail(cudaErrorInvalidResourceHandle, {FindingKind::wrong_device, "handle", fields});
    }
    Stream& stream = stream_of(handle.stream);
    require_stream_of(handle.gpu, stream, "handle");
    if (waits) stream.captured.forbid();
    submit(stream, LibraryWork{std::move(compute), demand, api, CallSite::here()});
    if (waits) synchronize(stream);
}

Scalar::Scalar(const BlasHandle& handle, const char* api, const char* name, const void* pointer,
               size_t size) {
    require_blas_argument(pointer, api, name);
    if (handle.pointers == CUBLAS_POINTER_MODE_DEVICE) {
        on_device_ = {name, handle.gpu, address_of(pointer), size, 1};
    } else if (state().device.is_device_address(address_of(pointer))) {
        fail(cudaErrorInvalidValue,
             {FindingKind::host_pointer, "library_scalar", {{"api", api}, {"argument", name}}});
    } else {
        std::memcpy(bytes_, &output(static_cast<const std::byte*>(pointer)), size);
    }
}

}  // namespace sim::libraries

using namespace sim::libraries;

const char* cublasGetStatusName(cublasStatus_t status) { return described_status(status).name; }

const char* cublasGetStatusString(cublasStatus_t status) { return described_status(status).text; }

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
    return library_call(CUBLAS_STATUS_NOT_INITIALIZED, [&] {
        require_blas_argument(handle, "cublasCreate", "handle");
        output(handle) = blas_handles().add({current_gpu()});
    });
}

// It frees memory, and so waits for the GPU.
cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    return with_handle(handle, __func__, [&](BlasHandle& self) {
        state().scheduler.drain(self.gpu);
        blas_handles().remove(handle);
    });
}

cublasStatus_t cublasGetVersion(cublasHandle_t, int* version) {
    return library_call(CUBLAS_STATUS_INVALID_VALUE, [&] { output(version) = CUBLAS_VERSION; });
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    return with_handle(handle, __func__, [&](BlasHandle& self) { self.stream = stream; });
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
    return with_handle(handle, __func__, [&](BlasHandle& self) { output(stream) = self.stream; });
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
    return with_handle(handle, __func__, [&, api = __func__](BlasHandle& self) {
        require_blas_argument(unsigned(mode) <= CUBLAS_POINTER_MODE_DEVICE, api, "mode");
        self.pointers = mode;
    });
}

cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) {
    return with_handle(handle, __func__, [&](BlasHandle& self) { output(mode) = self.pointers; });
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
    return with_handle(handle, __func__, [&, api = __func__](BlasHandle& self) {
        const unsigned plain = mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
        require_blas_argument(plain <= CUBLAS_TF32_TENSOR_OP_MATH, api, "mode");
        self.math = mode;
    });
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
    return with_handle(handle, __func__, [&](BlasHandle& self) { output(mode) = self.math; });
}

// Nothing here needs one.
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, size_t) {
    return with_handle(handle, __func__, [&, api = __func__](BlasHandle&) {
        require_blas_argument(address_of(workspace) % 256 == 0, api, "workspace");
    });
}

cublasStatus_t cublasSetVector(int n, int size, const void* x, int incx, void* y, int incy) {
    return copy_columns(__func__, cudaMemcpyHostToDevice, 1, n, size, x, incx, y, incy);
}

cublasStatus_t cublasGetVector(int n, int size, const void* x, int incx, void* y, int incy) {
    return copy_columns(__func__, cudaMemcpyDeviceToHost, 1, n, size, x, incx, y, incy);
}

cublasStatus_t cublasSetMatrix(int rows, int cols, int size, const void* A, int lda, void* B,
                               int ldb) {
    return copy_columns(__func__, cudaMemcpyHostToDevice, rows, cols, size, A, lda, B, ldb);
}

cublasStatus_t cublasGetMatrix(int rows, int cols, int size, const void* A, int lda, void* B,
                               int ldb) {
    return copy_columns(__func__, cudaMemcpyDeviceToHost, rows, cols, size, A, lda, B, ldb);
}
