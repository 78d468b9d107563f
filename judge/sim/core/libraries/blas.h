// What cuBLAS's calls share: handles, scalars and queueing.
#pragma once

#include <cstring>

#include "libraries/call.h"
#include "libraries/include/cublas_v2.h"
#include "memory/operands.h"

namespace sim::libraries {

struct BlasHandle {
    int gpu;
    cudaStream_t stream = nullptr;
    cublasPointerMode_t pointers = CUBLAS_POINTER_MODE_HOST;
    cublasMath_t math = CUBLAS_DEFAULT_MATH;
};

[[noreturn]] void refuse_blas(cublasStatus_t status, const char* api, const char* reason,
                              Fields fields = {});
void require_blas_argument(bool condition, const char* api, const char* argument);

// Runs the body of a call that takes a handle.
cublasStatus_t with_handle(cublasHandle_t handle, const char* api,
                           const std::function<void(BlasHandle&)>& body);

// In the handle's stream. With `waits`, the host waits for it.
void queue(const BlasHandle& handle, const char* api, LibraryWork::Demand demand,
           std::function<void(Operands&)> compute, bool waits = false);

// alpha or beta. It is read at the call from the host, or else from the device when the work runs.
class Scalar {
  public:
    Scalar(const BlasHandle& handle, const char* api, const char* name, const void* pointer,
           size_t size);

    const std::byte* bytes(Operands& operands) const {
        return on_device_ ? operands.read(*on_device_) : bytes_;
    }
    template <class T>
    T value(Operands& operands) const {
        T value;
        std::memcpy(&value, bytes(operands), sizeof value);
        return value;
    }

  private:
    std::optional<LibraryArray> on_device_;
    std::byte bytes_[sizeof(double)] = {};
};

// With a negative step, the first element is the last in memory.
template <class T>
struct Strided {
    T* start;
    int64_t count, step;

    T& operator[](int64_t index) const {
        return start[(step < 0 ? index - count + 1 : index) * step];
    }
};

// A vector argument.
template <class T>
struct Vector {
    const char* name;
    int gpu;
    const T* address;
    int count, step;

    LibraryArray array() const {
        return {name,
                gpu,
                address_of(address),
                sizeof(T),
                1,
                uint64_t(count),
                uint64_t(std::abs(int64_t{step}))};
    }
    Strided<const T> read(Operands& operands) const {
        return {reinterpret_cast<const T*>(operands.read(array())), count, step};
    }
    Strided<T> write(Operands& operands) const {
        return {reinterpret_cast<T*>(operands.write(array())), count, step};
    }
};

}  // namespace sim::libraries
