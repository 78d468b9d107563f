// A test double of libmusart from SDK 3.1 on an S4000. It exports only functions that the real one
// is documented to have, fails as that is logged to fail, and has the simulator do the work.
// MUSA_DOUBLE in the environment removes the GPU ("no_card") or mismatches the driver
// ("abort").
#include <cuda_runtime_api.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace {

constexpr int kBadValue = 1, kNoDevice = 100, kUnknown = 999;

bool is_fault(int status) { return status >= 700 && status <= 719; }

bool told(const char* how) {
    const char* setting = getenv("MUSA_DOUBLE");
    return setting && !strcmp(setting, how);
}

}  // namespace

extern "C" {

int musaGetDeviceCount(int* count) {
    if (told("abort")) abort();
    *count = !told("no_card");
    return *count ? 0 : kNoDevice;
}

int musaDeviceGetAttribute(int* value, int attribute, int) {
    constexpr int facts[][2] = {{1, 1024}, {8, 72 << 10},  {10, 128}, {16, 56},
                                {75, 2},   {38, 24 << 20}, {76, 2}};
    for (const auto& fact : facts) {
        if (fact[0] == attribute) return *value = fact[1], 0;
    }
    return kBadValue;
}

int musaGetDeviceProperties(char* properties, int) {
    memset(properties, 0x55, 1024);
    strcpy(properties, "MTT S4000");
    return 0;
}

// A kernel's fault shows only here, and as 999.
int musaDeviceSynchronize() {
    const int status = cudaDeviceSynchronize();
    return is_fault(status) ? kUnknown : status;
}

int musaGetLastError() {
    const int status = cudaGetLastError();
    return is_fault(status) ? 0 : status;
}

// An oversized block is error 9.
int musaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                     cudaStream_t stream) {
    if (block.x * block.y * block.z > 1024) return cudaErrorInvalidConfiguration;
    return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}

const char* musaGetErrorName(cudaError_t code) {
    static char name[128] = "musa";
    strcpy(name + 4, cudaGetErrorName(code) + 4);
    return name;
}

const char* musaGetErrorString(cudaError_t code) { return cudaGetErrorString(code); }
int musaSetDevice(int device) { return cudaSetDevice(device); }
int musaMemGetInfo(size_t* free, size_t* total) { return cudaMemGetInfo(free, total); }
int musaMalloc(void** address, size_t bytes) { return cudaMalloc(address, bytes); }
int musaFree(void* address) { return cudaFree(address); }
int musaMemset(void* to, int byte, size_t bytes) { return cudaMemset(to, byte, bytes); }
int musaStreamSynchronize(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

int musaMemsetAsync(void* to, int byte, size_t bytes, cudaStream_t stream) {
    return cudaMemsetAsync(to, byte, bytes, stream);
}

int musaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return cudaMemcpy(to, from, bytes, kind);
}

int musaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return cudaStreamCreateWithFlags(stream, flags);
}
}
