#include "runtime/transfers.h"

#include <cstring>
#include <optional>

#include "runtime/allocations.h"
#include "runtime/arrays.h"
#include "runtime/modules.h"
#include "runtime/streams.h"

namespace sim::runtime {
namespace {

void require_rows_apart(Region region, Extent extent, cudaError_t error) {
    require(extent.height * extent.depth == 1 || region.pitch >= extent.width, error);
}

bool stays_inside(uint64_t address, uint64_t size) {
    if (state().rehearsing) return true;
    if (const Allocation* allocation = live_allocation_at(address))
        return size <= allocation->address + allocation->size - address;
    const Allocation* near = state().device.find(address);
    const bool freed = near && near->freed && address - near->address < near->size;
    return !freed && !state().device.is_device_address(address);
}

void require_on_device(uint64_t address, const char* api, const char* side) {
    if (place_of(address) != Place::pageable) return;
    fail(cudaErrorInvalidValue, {FindingKind::host_pointer,
                                 address ? "in_copy" : "null_in_copy",
                                 {{"api", api}, {"side", phrase("sim_side", side)}}});
}

// A pageable source is read before the call returns, so the host may reuse it at once.
void stage_source(CopyWork& copy) {
    const uint64_t size = copy.from.span(copy.extent);
    copy.staging.reset(new std::byte[size]);
    std::memcpy(copy.staging.get(), pointer_to(copy.from.address), size);
    copy.from.address = address_of(copy.staging.get());
}

// In the legacy stream, a transfer is also in order with that of each GPU whose memory it uses.
std::vector<Stream*> streams_for(Stream& stream, std::initializer_list<uint64_t> addresses) {
    std::vector<Stream*> all = {&stream};
    for (const uint64_t address : addresses) {
        if (!is_legacy(stream) || place_of(address) != Place::device) continue;
        Stream* owners = &legacy_stream(live_allocation_at(address)->gpu);
        if (!std::ranges::count(all, owners)) all.push_back(owners);
    }
    return all;
}

void issue(FillWork fill, InStream in) {
    Stream& stream = stream_of(in.value_or(cudaStreamLegacy));
    if (fill.extent.empty()) return;
    submit_jointly(streams_for(stream, {fill.to.address}), fill);
    if (!in && place_of(fill.to.address) != Place::device) synchronize(stream);
}

cudaError_t copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, Extent extent,
                      cudaMemcpyKind kind, const char* name, InStream in = {}) {
    return api([&] {
        require(extent.empty() || (to_pitch >= extent.width && from_pitch >= extent.width),
                cudaErrorInvalidPitchValue);
        issue(prepare_copy({address_of(to), to_pitch}, {address_of(from), from_pitch}, extent, kind,
                           name),
              in);
    });
}

cudaError_t copy_to_symbol(const void* symbol, const void* from, size_t size, size_t offset,
                           cudaMemcpyKind kind, const char* name, InStream in = {}) {
    return api([&] {
        if (size == 0) return;
        const Region to{variable_of(symbol).address + offset};
        require(kind != cudaMemcpyDeviceToHost && kind != cudaMemcpyHostToHost,
                cudaErrorInvalidMemcpyDirection);
        issue(prepare_copy(to, {address_of(from)}, {size}, kind, name), in);
    });
}

cudaError_t copy_from_symbol(void* to, const void* symbol, size_t size, size_t offset,
                             cudaMemcpyKind kind, const char* name, InStream in = {}) {
    return api([&] {
        if (size == 0) return;
        const Region from{variable_of(symbol).address + offset};
        require(kind != cudaMemcpyHostToDevice && kind != cudaMemcpyHostToHost,
                cudaErrorInvalidMemcpyDirection);
        issue(prepare_copy({address_of(to)}, from, {size}, kind, name), in);
    });
}

cudaError_t fill(Region to, Extent extent, int value, const char* name, InStream in = {}) {
    return api([&] { issue(prepare_fill(to, extent, uint8_t(value) * 0x01010101u, name), in); });
}

Region region_of(const cudaPitchedPtr& memory, cudaPos start = {}) {
    const Region whole{address_of(memory.ptr), memory.pitch, memory.pitch * memory.ysize};
    return {whole.row(start.y, start.z) + start.x, whole.pitch, whole.slice_pitch};
}

Extent extent_of(cudaExtent extent) { return {extent.width, extent.height, extent.depth}; }

}  // namespace

size_t CopyWork::hash_source() const {
    size_t hash = 0;
    for (uint64_t z = 0; z < extent.depth; ++z)
        for (uint64_t y = 0; y < extent.height; ++y) {
            const auto* row = static_cast<const char*>(pointer_to(from.row(y, z)));
            hash = hash * 31 + std::hash<std::string_view>{}({row, extent.width});
        }
    return hash;
}

// Whether the host waits depends on the memory at each end, more than on the call's name.
void issue(CopyWork copy, InStream in) {
    Stream& stream = stream_of(in.value_or(cudaStreamLegacy));
    if (copy.extent.empty()) return;
    const Place to = place_of(copy.to.address), from = place_of(copy.from.address);
    bool waits = false;
    if (!stream.captured.active()) {
        const bool within_host = to == Place::pinned && from != Place::device;
        waits = in ? to == Place::pageable || within_host
                   : to != Place::device || from != Place::device;
        if (!waits && from == Place::pageable) stage_source(copy);
        if (!waits && from == Place::pinned && state().scheduler.checks_races)
            copy.source_hash = copy.hash_source();
    }
    const std::vector<Stream*> streams = streams_for(stream, {copy.to.address, copy.from.address});
    submit_jointly(streams, std::move(copy));
    if (waits) synchronize(stream);
}

CopyWork prepare_copy(Region to, Region from, Extent extent, cudaMemcpyKind kind, const char* api) {
    require(unsigned(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
    if (extent.empty()) return {to, from, extent, api, {}, {}};
    require_rows_apart(to, extent, cudaErrorInvalidPitchValue);
    require_rows_apart(from, extent, cudaErrorInvalidPitchValue);
    const CallSite site = CallSite::here();
    for (const Region& side : {to, from}) {
        if (stays_inside(side.address, side.span(extent))) continue;
        // The device refuses this copy, and describes the bad range.
        const Blame blame(site);
        state().device.copy(to.address, from.address, side.span(extent), {}, api);
        fail(cudaErrorInvalidValue);
    }
    if (kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice)
        require_on_device(to.address, api, "destination");
    if (kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice)
        require_on_device(from.address, api, "source");
    require(to.address && from.address);
    return {to, from, extent, api, site, {}};
}

CopyWork prepare_copy(const cudaMemcpy3DParms& copy, const char* api) {
    if (copy.srcArray || copy.dstArray) return prepare_copy(without_arrays(copy), api);
    return prepare_copy(region_of(copy.dstPtr, copy.dstPos), region_of(copy.srcPtr, copy.srcPos),
                        extent_of(copy.extent), copy.kind, api);
}

FillWork prepare_fill(Region to, Extent extent, uint32_t pattern, const char* api) {
    if (extent.empty()) return {to, extent, pattern, api, {}};
    require_rows_apart(to, extent, cudaErrorInvalidValue);
    const CallSite site = CallSite::here();
    if (!stays_inside(to.address, to.span(extent))) {
        const Blame blame(site);
        state().device.fill(to.address, 0, to.span(extent), {}, api);
        fail(cudaErrorInvalidValue);
    }
    require_on_device(to.address, api, "destination");
    return {to, extent, pattern, api, site};
}

}  // namespace sim::runtime

using namespace sim::runtime;

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
    return copy_rows(to, size, from, size, {size}, kind, __func__);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return copy_rows(to, size, from, size, {size}, kind, __func__, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
    return copy_rows(to, to_pitch, from, from_pitch, {width, height}, kind, __func__);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return copy_rows(to, to_pitch, from, from_pitch, {width, height}, kind, __func__, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
    return api([&] { issue(prepare_copy(output(copy), "cudaMemcpy3D"), {}); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
    return api([&] { issue(prepare_copy(output(copy), "cudaMemcpy3DAsync"), stream); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
    return copy_to_symbol(symbol, from, size, offset, kind, __func__);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_to_symbol(symbol, from, size, offset, kind, __func__, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind) {
    return copy_from_symbol(to, symbol, size, offset, kind, __func__);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_from_symbol(to, symbol, size, offset, kind, __func__, stream);
}

cudaError_t cudaMemset(void* to, int value, size_t size) {
    return fill({address_of(to)}, {size}, value, __func__);
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t size, cudaStream_t stream) {
    return fill({address_of(to)}, {size}, value, __func__, stream);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
    return fill({address_of(to), pitch}, {width, height}, value, __func__);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    return fill({address_of(to), pitch}, {width, height}, value, __func__, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
    return fill(region_of(to), extent_of(extent), value, __func__);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
    return fill(region_of(to), extent_of(extent), value, __func__, stream);
}
