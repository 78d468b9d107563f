// The GPU's properties and settings.
#include "runtime/gpu.h"

#include <charconv>
#include <cstdio>

#include "runtime/allocations.h"
#include "runtime/streams.h"

namespace sim::runtime {

bool Gpu::set(const std::string& property, const std::string& value) {
    static constexpr std::pair<const char*, int64_t Gpu::*> numbers[] = {
        {"multiprocessors", &Gpu::multiprocessors},
        {"warp_size", &Gpu::warp_size},
        {"major", &Gpu::major},
        {"minor", &Gpu::minor},
        {"memory_bytes", &Gpu::memory_bytes},
        {"constant_bytes", &Gpu::constant_bytes},
        {"l2_bytes", &Gpu::l2_bytes},
        {"threads_per_block", &Gpu::threads_per_block},
        {"threads_per_multiprocessor", &Gpu::threads_per_multiprocessor},
        {"blocks_per_multiprocessor", &Gpu::blocks_per_multiprocessor},
        {"registers_per_multiprocessor", &Gpu::registers_per_multiprocessor},
        {"shared_per_block", &Gpu::shared_per_block},
        {"shared_per_block_optin", &Gpu::shared_per_block_optin},
        {"shared_per_multiprocessor", &Gpu::shared_per_multiprocessor},
        {"clock_khz", &Gpu::clock_khz},
        {"memory_clock_khz", &Gpu::memory_clock_khz},
        {"memory_bus_bits", &Gpu::memory_bus_bits},
    };
    if (property == "name") {
        name = value;
        return true;
    }
    int64_t number = -1;
    const char* end = value.data() + value.size();
    if (std::from_chars(value.data(), end, number).ptr != end || number < 0) return false;
    for (const auto& [key, member] : numbers) {
        if (property != key) continue;
        this->*member = number;
        return true;
    }
    return false;
}

namespace {

// Calls `visit(attribute, field, value)` for each property that is both an attribute and a field.
// Other properties read as 0.
template <class Visit>
void each_property(cudaDeviceProp& p, Visit visit) {
    const Gpu& gpu = state().gpu;
    visit(cudaDevAttrComputeCapabilityMajor, p.major, gpu.major);
    visit(cudaDevAttrComputeCapabilityMinor, p.minor, gpu.minor);
    visit(cudaDevAttrMultiProcessorCount, p.multiProcessorCount, gpu.multiprocessors);
    visit(cudaDevAttrWarpSize, p.warpSize, gpu.warp_size);
    visit(cudaDevAttrMaxThreadsPerBlock, p.maxThreadsPerBlock, gpu.threads_per_block);
    visit(cudaDevAttrMaxBlockDimX, p.maxThreadsDim[0], gpu.threads_per_block);
    visit(cudaDevAttrMaxBlockDimY, p.maxThreadsDim[1], gpu.threads_per_block);
    visit(cudaDevAttrMaxBlockDimZ, p.maxThreadsDim[2], Gpu::kMaxBlockZ);
    visit(cudaDevAttrMaxGridDimX, p.maxGridSize[0], Gpu::kMaxGridX);
    visit(cudaDevAttrMaxGridDimY, p.maxGridSize[1], Gpu::kMaxGridYZ);
    visit(cudaDevAttrMaxGridDimZ, p.maxGridSize[2], Gpu::kMaxGridYZ);
    visit(cudaDevAttrMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor,
          gpu.threads_per_multiprocessor);
    visit(cudaDevAttrMaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor,
          gpu.blocks_per_multiprocessor);
    visit(cudaDevAttrMaxRegistersPerBlock, p.regsPerBlock, gpu.registers_per_multiprocessor);
    visit(cudaDevAttrMaxRegistersPerMultiprocessor, p.regsPerMultiprocessor,
          gpu.registers_per_multiprocessor);
    visit(cudaDevAttrMaxSharedMemoryPerBlock, p.sharedMemPerBlock, gpu.shared_per_block);
    visit(cudaDevAttrMaxSharedMemoryPerBlockOptin, p.sharedMemPerBlockOptin,
          gpu.shared_per_block_optin);
    visit(cudaDevAttrMaxSharedMemoryPerMultiprocessor, p.sharedMemPerMultiprocessor,
          gpu.shared_per_multiprocessor);
    visit(cudaDevAttrReservedSharedMemoryPerBlock, p.reservedSharedMemPerBlock,
          Gpu::kReservedSharedPerBlock);
    visit(cudaDevAttrTotalConstantMemory, p.totalConstMem, gpu.constant_bytes);
    visit(cudaDevAttrL2CacheSize, p.l2CacheSize, gpu.l2_bytes);
    visit(cudaDevAttrGlobalMemoryBusWidth, p.memoryBusWidth, gpu.memory_bus_bits);
    visit(cudaDevAttrMaxPitch, p.memPitch, INT32_MAX);
    visit(cudaDevAttrTextureAlignment, p.textureAlignment, Gpu::kPitchAlignment);
    visit(cudaDevAttrTexturePitchAlignment, p.texturePitchAlignment, 32);
    visit(cudaDevAttrAsyncEngineCount, p.asyncEngineCount, 2);
    visit(cudaDevAttrConcurrentKernels, p.concurrentKernels, 1);
    visit(cudaDevAttrCanMapHostMemory, p.canMapHostMemory, 1);
    visit(cudaDevAttrUnifiedAddressing, p.unifiedAddressing, 1);
    visit(cudaDevAttrManagedMemory, p.managedMemory, 1);
    visit(cudaDevAttrConcurrentManagedAccess, p.concurrentManagedAccess, 1);
    visit(cudaDevAttrHostRegisterSupported, p.hostRegisterSupported, 1);
    visit(cudaDevAttrCanUseHostPointerForRegisteredMem, p.canUseHostPointerForRegisteredMem, 1);
    visit(cudaDevAttrCooperativeLaunch, p.cooperativeLaunch, 1);
    visit(cudaDevAttrMemoryPoolsSupported, p.memoryPoolsSupported, 1);
    visit(cudaDevAttrStreamPrioritiesSupported, p.streamPrioritiesSupported, 1);
    visit(cudaDevAttrComputePreemptionSupported, p.computePreemptionSupported, 1);
    visit(cudaDevAttrGlobalL1CacheSupported, p.globalL1CacheSupported, 1);
    visit(cudaDevAttrLocalL1CacheSupported, p.localL1CacheSupported, 1);
#if CUDART_VERSION < 13000
    auto& legacy = p;
#else
    struct {
        int clockRate, memoryClockRate, deviceOverlap, singleToDoublePrecisionPerfRatio;
    } legacy;  // Toolkit 13 has these only as attributes.
#endif
    visit(cudaDevAttrClockRate, legacy.clockRate, gpu.clock_khz);
    visit(cudaDevAttrMemoryClockRate, legacy.memoryClockRate, gpu.memory_clock_khz);
    visit(cudaDevAttrGpuOverlap, legacy.deviceOverlap, 1);
    visit(cudaDevAttrSingleToDoublePrecisionPerfRatio, legacy.singleToDoublePrecisionPerfRatio, 2);
}

// These are stored so that a program can read them back. Only the size of the heap has an effect.
struct Settings {
    unsigned flags = cudaDeviceMapHost;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    size_t limits[cudaLimitPersistingL2CacheSize + 1] = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};
};

Settings settings;

size_t& limit_of(cudaLimit limit) {
    require(size_t(limit) < std::size(settings.limits));
    return settings.limits[limit];
}

}  // namespace

uint64_t device_heap_bytes() { return limit_of(cudaLimitMallocHeapSize); }

}  // namespace sim::runtime

using namespace sim;
using namespace sim::runtime;

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* result, int device) {
    const auto describe = [&] {
        cudaDeviceProp& properties = output(result);
        require_device(device);
        properties = {};
        snprintf(properties.name, sizeof properties.name, "%s", state().gpu.name.c_str());
        properties.totalGlobalMem = state().gpu.memory_bytes;
        each_property(properties,
                      [](cudaDeviceAttr, auto& field, int64_t value) { field = value; });
    };
    return api(describe, AfterFault::works);
}

cudaError_t cudaDeviceGetAttribute(int* result, cudaDeviceAttr wanted, int device) {
    const auto look_up = [&] {
        require_device(device);
        require(result && wanted > 0 && wanted < cudaDevAttrMax);
        *result = 0;
        cudaDeviceProp unused;
        each_property(unused, [&](cudaDeviceAttr attribute, auto&, int64_t value) {
            if (attribute == wanted) *result = value;
        });
    };
    return api(look_up, AfterFault::works);
}

cudaError_t cudaGetDeviceCount(int* count) {
    return api([&] { output(count) = 1; }, AfterFault::works);
}

cudaError_t cudaGetDevice(int* device) {
    return api([&] { output(device) = 0; }, AfterFault::works);
}

cudaError_t cudaSetDevice(int device) {
    return api([&] { require_device(device); }, AfterFault::works);
}

extern "C" cudaError_t cudaInitDevice(int device, unsigned, unsigned) {
    return cudaSetDevice(device);
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) { return cudaGetDevice(device); }

cudaError_t cudaRuntimeGetVersion(int* version) {
    return api([&] { output(version) = CUDART_VERSION; }, AfterFault::works);
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaDeviceGetPCIBusId(char* text, int room, int device) {
    return api([&] {
        require_device(device);
        require(text && room > 0);
        snprintf(text, room, "0000:00:00.0");
    });
}

// On a GPU it would free the arguments of solve too, so calling it from solve is an error.
cudaError_t cudaDeviceReset() {
    const auto reset = [] {
        abandon_captures();
        state().scheduler.drain();
        reset_streams();
        reset_allocations();
        settings = {};
        if (state().in_call && !state().device.declared().empty())
            fail(cudaSuccess, {FindingKind::bad_free, "device_reset"});
    };
    return api(reset, AfterFault::works);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return api([&] {
        require(!(flags & ~cudaDeviceMask));
        settings.flags = flags | cudaDeviceMapHost;
    });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
    return api([&] { output(flags) = settings.flags; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return api([&] { limit_of(limit) = value; });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return api([&] { output(value) = limit_of(limit); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache cache) {
    return api([&] { settings.cache = cache; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* cache) {
    return api([&] { output(cache) = settings.cache; });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
    return api([&] { output(banks) = cudaSharedMemBankSizeFourByte; });
}

// There is one GPU, so it has no peers.
cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
    return api([&] {
        require_device(device | peer);
        output(can) = 0;
    });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) {
    return api([&] { fail(peer ? cudaErrorInvalidDevice : cudaErrorPeerAccessUnsupported); });
}

// These control a cache, the banks or a profiler. They change no result on a real GPU either.
cudaError_t cudaCtxResetPersistingL2Cache() {
    return api([] {});
}
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) {
    return api([] {});
}
extern "C" cudaError_t cudaProfilerStart() {
    return api([] {});
}
extern "C" cudaError_t cudaProfilerStop() {
    return api([] {});
}

// It only fills in a struct. Programs call it before the texture calls, which are unsupported.
cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}
