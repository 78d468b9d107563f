#include "runtime/allocations.h"

#include "cost/counters.h"
#include "runtime/idle_host.h"
#include "runtime/streams.h"

namespace sim::runtime {
namespace {

enum class Source { device, managed, host, registered };

struct Owned {
    Source source;
    uint64_t size;
    unsigned flags = 0;
    bool captured = false;  // Whether cudaMallocAsync made it during a capture.
};

// What the API has handed out and not yet been asked to free, by address.
std::map<uint64_t, Owned>& owned() { return immortal<std::map<uint64_t, Owned>>(); }

// For pinned and managed memory.
void share_with_host(uint64_t address) {
    watch_for_idle_host();
    const Owned& made = owned().at(address);
    const auto kind = made.source == Source::managed ? cost::Transfer::managed_allocation
                                                     : cost::Transfer::pinned_allocation;
    if (state().counters) state().counters->allocated(address, kind, made.size);
}

void* allocate(uint64_t size, Source source, int gpu, unsigned flags = 0) {
    if (size == 0) return nullptr;
    Device& device = state().device;
    const uint64_t capacity = state().gpu.memory_bytes;
    require(size <= capacity && device.allocated_bytes(gpu) <= capacity - size,
            cudaErrorMemoryAllocation);
    const MemoryKind kind = source == Source::device    ? MemoryKind::device
                            : source == Source::managed ? MemoryKind::managed
                                                        : MemoryKind::pinned;
    const uint64_t address = device.allocate(size, kind, gpu);
    require(address != 0, cudaErrorMemoryAllocation);
    owned()[address] = {source, size, flags};
    if (source != Source::device) share_with_host(address);
    return pointer_to(address);
}

cudaError_t allocate_now(void** pointer, uint64_t size, Source source, unsigned flags = 0) {
    return api([&] {
        require(pointer != nullptr);
        forbid_in_strict_capture();
        output(pointer) = nullptr;
        output(pointer) = allocate(size, source, current_gpu(), flags);
    });
}

// Fails with a finding unless `api` is the right way to free this pointer.
void check_free(uint64_t address, bool frees_host, const char* api) {
    const Allocation* allocation = state().device.find(address);
    const auto refuse = [&](const char* variant) {
        fail(cudaErrorInvalidValue, {FindingKind::bad_free,
                                     variant,
                                     {{"api", api}, {"name", allocation ? allocation->name : ""}}});
    };
    const auto found = owned().find(address);
    if (found == owned().end()) {
        if (!allocation) refuse("not_from_cuda");
        if (allocation->kind == MemoryKind::variable || allocation->kind == MemoryKind::constant)
            refuse("variable");
        refuse(allocation->address == address ? "already_freed" : "inside_allocation");
    }
    const Source source = found->second.source;
    if (source == Source::registered) refuse("registered");
    if (frees_host && source != Source::host) refuse("device_memory");
    if (!frees_host && source == Source::host) refuse("pinned_memory");
    if (state().in_call && allocation->role != Role::scratch) refuse("solve_argument");
}

// Freeing waits for the whole GPU, since queued work may still use the memory. It waits for all of
// them if others can reach it.
void release_when_idle(uint64_t address) {
    forbid_in_strict_capture();
    state().scheduler.note_unawaited();
    const int gpu = state().device.find(address)->gpu;
    bool is_shared = owned().at(address).source != Source::device;
    for (int other = 0; other < state().gpu.count; ++other)
        is_shared |= state().device.peer_access(other, gpu);
    state().scheduler.drain(is_shared ? std::nullopt : std::optional(gpu));
    raise_fault();
    if (state().counters) state().counters->freed(address);
    owned().erase(address);
    state().device.release(address);
}

cudaError_t free_now(void* pointer, bool frees_host, const char* name) {
    return api([&] {
        if (!pointer) return;
        check_free(address_of(pointer), frees_host, name);
        release_when_idle(address_of(pointer));
    });
}

void require_managed(const void* pointer, size_t size) {
    const Allocation* allocation = live_allocation_at(address_of(pointer));
    require(allocation && allocation->kind == MemoryKind::managed && size &&
            size <= allocation->address + allocation->size - address_of(pointer));
}

// The processor or a GPU, as each toolkit spells it.
#if CUDART_VERSION >= 13000
using Processor = cudaMemLocation;
void require_known(Processor where) {
    require(where.type != cudaMemLocationTypeInvalid);
    if (where.type == cudaMemLocationTypeDevice) require_device(where.id);
}
#else
using Processor = int;
void require_known(Processor where) {
    if (where != cudaCpuDeviceId) require_device(where);
}
#endif

}  // namespace

const Allocation* live_allocation_at(uint64_t address) {
    const Allocation* near = state().device.find(address);
    return near && !near->freed && address - near->address < near->size ? near : nullptr;
}

Place place_of(uint64_t address) {
    const Allocation* allocation = live_allocation_at(address);
    if (!allocation) return Place::pageable;
    if (allocation->kind == MemoryKind::pinned) return Place::pinned;
    return allocation->kind == MemoryKind::managed ? Place::managed : Place::device;
}

uint64_t allocate_on_device(uint64_t size) {
    return address_of(allocate(size, Source::device, current_gpu()));
}

void free_on_device(uint64_t address) { release_when_idle(address); }

uint64_t lend(void* host, uint64_t size, bool is_written) {
    const uint64_t address = state().device.lend(host, size, is_written, current_gpu());
    if (address) owned()[address] = {Source::device, size};
    return address;
}

void reset_allocations() {
    std::erase_if(owned(), [](const auto& entry) {
        const Allocation& allocation = *state().device.find(entry.first);
        return allocation.role == Role::scratch && allocation.gpu == current_gpu() &&
               state().device.release(entry.first);
    });
}

}  // namespace sim::runtime

using namespace sim;
using namespace sim::runtime;

cudaError_t cudaMalloc(void** pointer, size_t size) {
    return allocate_now(pointer, size, Source::device);
}

cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned flags) {
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
        return this_thread().last_error = cudaErrorInvalidValue;
    return allocate_now(pointer, size, Source::managed);
}

cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags) {
    if (flags & ~(cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined))
        return this_thread().last_error = cudaErrorInvalidValue;
    return allocate_now(pointer, size, Source::host, flags);
}

cudaError_t cudaMallocHost(void** pointer, size_t size) {
    return cudaHostAlloc(pointer, size, cudaHostAllocDefault);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
    if (!pitch) return this_thread().last_error = cudaErrorInvalidValue;
    *pitch = (width + Gpu::kPitchAlignment - 1) / Gpu::kPitchAlignment * Gpu::kPitchAlignment;
    size_t size;
    if (*pitch < width || __builtin_mul_overflow(*pitch, height, &size)) size = SIZE_MAX;
    return cudaMalloc(pointer, size);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* memory, cudaExtent extent) {
    if (!memory) return this_thread().last_error = cudaErrorInvalidValue;
    *memory = {nullptr, 0, extent.width, extent.height};
    return cudaMallocPitch(&memory->ptr, &memory->pitch, extent.width,
                           extent.height * extent.depth);
}

cudaError_t cudaFree(void* pointer) { return free_now(pointer, false, __func__); }

cudaError_t cudaFreeHost(void* pointer) { return free_now(pointer, true, __func__); }

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t in) {
    return api([&] {
        const Stream& stream = stream_of(in);
        output(pointer) = nullptr;
        if ((output(pointer) = allocate(size, Source::device, stream.gpu)) &&
            stream.captured.active())
            owned()[address_of(*pointer)].captured = true;
    });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t in) {
    return api([&] {
        Stream& stream = stream_of(in);
        if (!pointer) return;
        const uint64_t address = address_of(pointer);
        check_free(address, false, "cudaFreeAsync");
        if (stream.captured.active()) {
            require(owned()[address].captured);
            const auto release = [](void* memory) { state().device.release(address_of(memory)); };
            submit(stream, GraphMemory{{pointer, release}});
        } else {
            submit(stream, ReleaseWork{address});
        }
        owned().erase(address);
    });
}

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags) {
    return api([&] {
        const uint64_t address = address_of(pointer);
        require(pointer && size && !state().device.is_device_address(address));
        for (const auto& [start, other] : owned())
            require(start >= address + size || start + other.size <= address,
                    other.source == Source::registered ? cudaErrorHostMemoryAlreadyRegistered
                                                       : cudaErrorInvalidValue);
        require(state().device.pin(pointer, size), cudaErrorMemoryAllocation);
        owned()[address] = {Source::registered, size, flags};
        share_with_host(address);
    });
}

cudaError_t cudaHostUnregister(void* pointer) {
    return api([&] {
        const auto found = owned().find(address_of(pointer));
        require(pointer && (found != owned().end() || !live_allocation_at(address_of(pointer))));
        require(found != owned().end(), cudaErrorHostMemoryNotRegistered);
        require(found->second.source == Source::registered);
        release_when_idle(address_of(pointer));
    });
}

// With unified addressing, kernels use the host's own pointer.
cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
    return api([&] {
        require(flags == 0 && place_of(address_of(on_host)) == Place::pinned);
        output(on_device) = on_host;
    });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
    return api([&] {
        require(place_of(address_of(pointer)) == Place::pinned);
        const uint64_t start = live_allocation_at(address_of(pointer))->address;
        output(flags) = owned().at(start).flags | cudaHostAllocMapped;
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* result, const void* pointer) {
    return api([&] {
        constexpr cudaMemoryType types[] = {cudaMemoryTypeUnregistered, cudaMemoryTypeHost,
                                            cudaMemoryTypeManaged, cudaMemoryTypeDevice};
        const Place place = place_of(address_of(pointer));
        cudaPointerAttributes& attributes = output(result) = {};
        attributes.type = types[int(place)];
        attributes.device = place == Place::pageable ? cudaInvalidDeviceId
                                                     : live_allocation_at(address_of(pointer))->gpu;
        if (place != Place::pageable) attributes.devicePointer = const_cast<void*>(pointer);
        if (place != Place::device) attributes.hostPointer = const_cast<void*>(pointer);
    });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
    return api([&] {
        const uint64_t capacity = state().gpu.memory_bytes;
        if (free)
            *free = capacity - std::min(capacity, state().device.allocated_bytes(current_gpu()));
        if (total) *total = capacity;
    });
}

// Managed memory never migrates here, so the three hints about it are only checked.
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, Processor to,
#if CUDART_VERSION >= 13000
                                 unsigned,
#endif
                                 cudaStream_t stream) {
    return api([&] {
        require_managed(pointer, size);
        require_known(to);
        submit(stream_of(stream), Marker{});
    });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice,
                          Processor where) {
    return api([&] {
        require_managed(pointer, size);
        if (advice == cudaMemAdviseSetPreferredLocation || advice == cudaMemAdviseSetAccessedBy)
            require_known(where);
    });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t size, unsigned) {
    return api([&] {
        stream_of(stream);
        require_managed(pointer, size ? size : 1);
    });
}
