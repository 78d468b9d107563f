// The GPU's properties and settings().
#include "runtime/gpu.h"

#include <charconv>
#include <cstdio>

#include "runtime/allocations.h"
#include "runtime/streams.h"
#include "runtime/textures.h"

namespace sim::runtime {

bool Gpu::set(const std::string& property, const std::string& value) {
    static constexpr std::pair<const char*, int64_t Gpu::*> numbers[] = {
        {"count", &Gpu::count},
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
    if (property == "count" && (number < 1 || number > kMostGpus)) return false;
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
void each_property(cudaDeviceProp& p, int ordinal, Visit visit) {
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
    visit(cudaDevAttrTexturePitchAlignment, p.texturePitchAlignment, Gpu::kTexturePitchAlignment);
    visit(cudaDevAttrMaxTexture1DWidth, p.maxTexture1D, Gpu::kMaxTextureWidth);
    visit(cudaDevAttrMaxTexture2DWidth, p.maxTexture2D[0], Gpu::kMaxTextureWidth);
    visit(cudaDevAttrMaxTexture2DHeight, p.maxTexture2D[1], Gpu::kMaxTextureHeight);
    visit(cudaDevAttrMaxTexture3DWidth, p.maxTexture3D[0], Gpu::kMaxTextureSide3D);
    visit(cudaDevAttrMaxTexture3DHeight, p.maxTexture3D[1], Gpu::kMaxTextureSide3D);
    visit(cudaDevAttrMaxTexture3DDepth, p.maxTexture3D[2], Gpu::kMaxTextureSide3D);
    visit(cudaDevAttrPciBusId, p.pciBusID, ordinal);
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

// These are stored so that a program can read them back. Only two limits have an effect.
struct Settings {
    unsigned flags = cudaDeviceMapHost;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    size_t limits[cudaLimitPersistingL2CacheSize + 1] = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};
};

Settings& settings() { return immortal<std::array<Settings, kMostGpus>>()[current_gpu()]; }

size_t& limit_of(cudaLimit limit) {
    require(size_t(limit) < std::size(settings().limits));
    return settings().limits[limit];
}

}  // namespace

uint64_t device_heap_bytes() { return limit_of(cudaLimitMallocHeapSize); }
uint64_t most_pending_launches() { return limit_of(cudaLimitDevRuntimePendingLaunchCount); }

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
        each_property(properties, device,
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
        each_property(unused, device, [&](cudaDeviceAttr attribute, auto&, int64_t value) {
            if (attribute == wanted) *result = value;
        });
    };
    return api(look_up, AfterFault::works);
}

cudaError_t cudaGetDeviceCount(int* count) {
    return api([&] { output(count) = state().gpu.count; }, AfterFault::works);
}

cudaError_t cudaGetDevice(int* device) {
    return api([&] { output(device) = current_gpu(); }, AfterFault::works);
}

cudaError_t cudaSetDevice(int device) {
    const auto choose = [&] {
        if (state().is_program && device >= state().gpu.count) {
            const Fields fields{{"gpu", device}, {"count", state().gpu.count}};
            fail(cudaErrorInvalidDevice, {FindingKind::failed_call, "no_such_gpu", fields});
        }
        require_device(device);
        this_thread().gpu = device;
    };
    return api(choose, AfterFault::works);
}

extern "C" cudaError_t cudaInitDevice(int device, unsigned, unsigned) {
    return api([&] { require_device(device); }, AfterFault::works);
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
        snprintf(text, room, "0000:%02X:00.0", device);
    });
}

// On a GPU it would free the arguments of solve too, so calling it from solve is an error.
cudaError_t cudaDeviceReset() {
    const auto reset = [] {
        abandon_captures();
        state().scheduler.drain(current_gpu());
        reset_streams();
        reset_textures();
        for (int peer = 0; peer < kMostGpus; ++peer)
            state().device.peer_access(current_gpu(), peer) = false;
        reset_allocations();
        settings() = {};
        if (state().in_call && !state().device.declared().empty())
            fail(cudaSuccess, {FindingKind::bad_free, "device_reset"});
    };
    return api(reset, AfterFault::works);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return api([&] {
        require(!(flags & ~cudaDeviceMask));
        settings().flags = flags | cudaDeviceMapHost;
    });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
    return api([&] { output(flags) = settings().flags; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return api([&] { limit_of(limit) = value; });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return api([&] { output(value) = limit_of(limit); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache cache) {
    return api([&] { settings().cache = cache; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* cache) {
    return api([&] { output(cache) = settings().cache; });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
    return api([&] { output(banks) = cudaSharedMemBankSizeFourByte; });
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
