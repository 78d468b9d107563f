// Launches, kernel attributes and occupancy.
#include "runtime/kernels.h"

#include <algorithm>
#include <cstring>

#include "runtime/allocations.h"
#include "runtime/modules.h"
#include "runtime/streams.h"

namespace sim::runtime {
namespace {

constexpr int64_t kLanes = 32;
constexpr int64_t kRegisterFiles = 4, kRegisterGranule = 256, kSharedGranule = 128;

// A cooperative grid that was sized for a large real GPU is not a bug, so we allow it.
constexpr int64_t kLargeGpuMultiprocessors = 192;
constexpr int64_t kHopperSharedPerBlock = 227 << 10;

// A real GPU gave this error with toolkit 13. For toolkit 12 it follows the documentation.
constexpr cudaError_t kBadDimensions =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

struct Configuration {
    dim3 grid, block;
    size_t dynamic_shared;
    cudaStream_t stream;
};

// A stack, since the arguments of one <<<launch>>> may be computed by code that makes another.
thread_local std::vector<Configuration> configurations;

int64_t round_up(int64_t value, int64_t step) { return (value + step - 1) / step * step; }

// If the count from ptxas is missing, we assume that the kernel uses few registers.
int64_t registers_of(const Kernel& kernel) { return kernel.registers ? kernel.registers : 32; }

int64_t warps_that_registers_allow(const Kernel& kernel) {
    const int64_t per_warp = round_up(registers_of(kernel) * kLanes, kRegisterGranule);
    return state().gpu.registers_per_multiprocessor / kRegisterFiles / per_warp * kRegisterFiles;
}

int64_t max_threads(const Kernel& kernel) {
    const int64_t declared = kernel.max_threads ? kernel.max_threads : INT32_MAX;
    return std::min(
        {state().gpu.threads_per_block, declared, warps_that_registers_allow(kernel) * kLanes});
}

int64_t max_dynamic_shared(const HostKernel& function) {
    if (function.max_dynamic_shared >= 0) return function.max_dynamic_shared;
    return std::max<int64_t>(0,
                             state().gpu.shared_per_block - function.kernel->static_shared_bytes);
}

int64_t resident_blocks(const HostKernel& function, int64_t threads, uint64_t dynamic_shared) {
    const Gpu& gpu = state().gpu;
    const Kernel& kernel = *function.kernel;
    if (threads > gpu.threads_per_block || dynamic_shared > uint64_t(max_dynamic_shared(function)))
        return 0;
    const int64_t warps = round_up(threads, kLanes) / kLanes;
    const int64_t shared = round_up(
        kernel.static_shared_bytes + dynamic_shared + Gpu::kReservedSharedPerBlock, kSharedGranule);
    return std::min({gpu.blocks_per_multiprocessor, gpu.threads_per_multiprocessor / kLanes / warps,
                     warps_that_registers_allow(kernel) / warps,
                     gpu.shared_per_multiprocessor / shared});
}

void require_shared_memory(int64_t bytes) {
    const int64_t limit = state().gpu.shared_per_block_optin;
    // If the judge has changed the limit, it describes one particular GPU, and more is an error.
    if (limit == Gpu{}.shared_per_block_optin && bytes > limit && bytes <= kHopperSharedPerBlock)
        fail(
            cudaErrorInvalidValue,
            {FindingKind::unsupported, "large_shared_memory", {{"size", bytes}, {"limit", limit}}});
    require(bytes <= limit);
}

bool fits_the_gpu(Dim3 grid, Dim3 block) {
    const uint64_t threads = state().gpu.threads_per_block;
    return grid.x && grid.y && grid.z && grid.x <= Gpu::kMaxGridX && grid.y <= Gpu::kMaxGridYZ &&
           grid.z <= Gpu::kMaxGridYZ && block.x <= threads && block.y <= threads &&
           block.z <= Gpu::kMaxBlockZ && block.volume() && block.volume() <= threads;
}

// For a launch from a kernel.
int refusal(const Launch& child) {
    const Kernel& kernel = *child.kernel;
    const bool fits = fits_the_gpu(child.grid, child.block) &&
                      child.dynamic_shared_bytes <= max_dynamic_shared(host_kernel_of(kernel)) &&
                      int64_t(child.block.volume()) <= max_threads(kernel);
    return fits ? cudaSuccess : cudaErrorInvalidConfiguration;
}

constexpr DeviceRuntime kDeviceRuntime{
    refusal, [](int error) { return cudaGetErrorName(cudaError_t(error)); },
    [](int error) { return cudaGetErrorString(cudaError_t(error)); },
    [] { return int(state().gpu.count); }, most_pending_launches};

// A refused launch invalidates its stream's capture.
void submit_launch(const void* stub, const Configuration& shape, void** arguments,
                   bool cooperative) {
    Stream& stream = stream_of(shape.stream);
    try {
        require_stream_of(current_gpu(), stream, "launch");
        submit(stream, prepare_launch(stub, shape.grid, shape.block, arguments,
                                      shape.dynamic_shared, cooperative));
    } catch (cudaError_t error) {
        stream.captured.forbid(error);
        throw;
    }
}

cudaError_t launch(const void* stub, dim3 grid, dim3 block, void** arguments, size_t dynamic_shared,
                   cudaStream_t stream, bool cooperative) {
    return api([&] {
        submit_launch(stub, {grid, block, dynamic_shared, stream}, arguments, cooperative);
    });
}

}  // namespace

KernelWork prepare_launch(const void* stub, dim3 grid, dim3 block, void** arguments,
                          size_t dynamic_shared, bool cooperative) {
    const HostKernel& function = kernel_of(stub);
    const Kernel& kernel = *function.kernel;
    Launch launch;
    launch.kernel = &kernel;
    launch.grid = {grid.x, grid.y, grid.z};
    launch.block = {block.x, block.y, block.z};
    launch.dynamic_shared_bytes = dynamic_shared;
    launch.cooperative = cooperative;
    launch.heap_bytes = device_heap_bytes();
    launch.gpu = current_gpu();
    launch.runtime = &kDeviceRuntime;

    const int64_t threads = launch.block.volume();
    require(fits_the_gpu(launch.grid, launch.block), kBadDimensions);
    require(dynamic_shared <= uint64_t(max_dynamic_shared(function)));
    require(!kernel.max_threads || threads <= kernel.max_threads);
    require(threads <= max_threads(kernel), cudaErrorLaunchOutOfResources);
    if (cooperative) {
        const uint64_t resident = resident_blocks(function, threads, dynamic_shared) *
                                  std::max(state().gpu.multiprocessors, kLargeGpuMultiprocessors);
        require(launch.grid.volume() <= resident, cudaErrorCooperativeLaunchTooLarge);
    }

    require(arguments || kernel.parameters.empty());
    KernelWork work{stub, launch, std::vector<std::byte>(kernel.parameter_bytes)};
    for (const Parameter& parameter : kernel.parameters) {
        const void* argument = *arguments++;
        std::memcpy(work.parameters.data() + parameter.offset, argument, parameter.size);
        if (parameter.size != sizeof(void*) || work.site) continue;
        const Place place = place_of(*static_cast<const uint64_t*>(argument));
        if (place == Place::pinned || place == Place::managed) work.site = CallSite::here();
    }
    return work;
}

}  // namespace sim::runtime

using namespace sim;
using namespace sim::runtime;

extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t dynamic_shared,
                                     cudaStream_t stream) {
    configurations.push_back({grid, block, dynamic_shared, stream});
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* dynamic_shared,
                                       cudaStream_t* stream) {
    if (configurations.empty()) return this_thread().last_error = cudaErrorMissingConfiguration;
    const Configuration& top = configurations.back();
    *grid = top.grid, *block = top.block, *dynamic_shared = top.dynamic_shared,
    *stream = top.stream;
    configurations.pop_back();
    return cudaSuccess;
}

// A kernel's handle is the address of its stub. nvcc asks only once, so this must never fail.
cudaError_t __cudaGetKernel(const void** kernel, const void* stub) {
    *kernel = stub;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               size_t dynamic_shared, cudaStream_t stream) {
    return launch(kernel, grid, block, arguments, dynamic_shared, stream, false);
}

#if CUDART_VERSION >= 12010
cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* stub) {
    return api([&] {
        kernel_of(stub);
        output(kernel) = static_cast<cudaKernel_t>(const_cast<void*>(stub));
    });
}
#endif

cudaError_t cudaFuncGetName(const char** name, const void* stub) {
    return api([&] { output(name) = kernel_of(stub).kernel->name.c_str(); });
}

}  // extern "C"

cudaError_t cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments,
                             size_t dynamic_shared, cudaStream_t stream) {
    return launch(stub, grid, block, arguments, dynamic_shared, stream, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void* stub, dim3 grid, dim3 block, void** arguments,
                                        size_t dynamic_shared, cudaStream_t stream) {
    return launch(stub, grid, block, arguments, dynamic_shared, stream, true);
}

// The other attributes only relax the order of launches or give hints for scheduling.
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* stub,
                                void** arguments) {
    return api([&] {
        bool cooperative = false;
        for (const auto& [id, padding, value] : std::span(output(config).attrs, config->numAttrs)) {
            if (id == cudaLaunchAttributeCooperative) cooperative = value.cooperative;
            if (id == cudaLaunchAttributeClusterDimension &&
                value.clusterDim.x * value.clusterDim.y * value.clusterDim.z > 1)
                fail_unsupported("clusters");
        }
        submit_launch(stub,
                      {config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream},
                      arguments, cooperative);
    });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* result, const void* stub) {
    return api([&] {
        const HostKernel& function = kernel_of(stub);
        cudaFuncAttributes& attributes = output(result) = {};
        attributes.sharedSizeBytes = function.kernel->static_shared_bytes;
        attributes.localSizeBytes = function.kernel->local_bytes;
        attributes.maxThreadsPerBlock = max_threads(*function.kernel);
        attributes.numRegs = registers_of(*function.kernel);
        attributes.ptxVersion = attributes.binaryVersion = 80;
        attributes.maxDynamicSharedSizeBytes = max_dynamic_shared(function);
        attributes.preferredShmemCarveout = function.carveout;
    });
}

cudaError_t cudaFuncSetAttribute(const void* stub, cudaFuncAttribute attribute, int value) {
    return api([&] {
        HostKernel& function = kernel_of(stub);
        if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
            require(value >= 0);
            require_shared_memory(int64_t{value} + function.kernel->static_shared_bytes);
            function.max_dynamic_shared = value;
        } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
            require(value >= -1 && value <= 100);
            function.carveout = value;
        } else {
            require(attribute > cudaFuncAttributePreferredSharedMemoryCarveout &&
                    attribute < cudaFuncAttributeMax);
            fail_unsupported("clusters");
        }
    });
}

cudaError_t cudaFuncSetCacheConfig(const void* stub, cudaFuncCache) {
    return api([&] { kernel_of(stub); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* stub, cudaSharedMemConfig) {
    return api([&] { kernel_of(stub); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* stub,
                                                          int threads, size_t dynamic_shared) {
    return api([&] {
        require(threads > 0);
        output(blocks) = resident_blocks(kernel_of(stub), threads, dynamic_shared);
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* stub,
                                                                   int threads,
                                                                   size_t dynamic_shared,
                                                                   unsigned) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, stub, threads, dynamic_shared);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* stub, int blocks,
                                                      int threads) {
    return api([&] {
        const HostKernel& function = kernel_of(stub);
        require(blocks > 0 && threads > 0 && blocks <= resident_blocks(function, threads, 0));
        const int64_t share =
            state().gpu.shared_per_multiprocessor / blocks / kSharedGranule * kSharedGranule;
        output(bytes) =
            std::min(max_dynamic_shared(function),
                     share - Gpu::kReservedSharedPerBlock - function.kernel->static_shared_bytes);
    });
}
