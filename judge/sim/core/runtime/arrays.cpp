#include "runtime/arrays.h"

#include <utility>

#include "runtime/allocations.h"
#include "runtime/transfers.h"

namespace sim::runtime {
namespace {

using Arrays = Handles<cudaArray_const_t, Array, cudaErrorInvalidResourceHandle>;

Arrays& arrays() { return immortal<Arrays>(); }

bool has_valid_size(cudaExtent extent, bool is_layered) {
    constexpr size_t kMostLayers = 2048, kLayerSide = 32768;
    const auto [width, height, depth] = extent;
    if (is_layered) return depth && depth <= kMostLayers && std::max(width, height) <= kLayerSide;
    if (depth) return height && std::max({width, height, depth}) <= Gpu::kMaxTextureSide3D;
    return width <= Gpu::kMaxTextureWidth && height <= Gpu::kMaxTextureHeight;
}

// Makes one side of a copy a pointer. `start.x` and `extent.width` are in bytes.
cudaPitchedPtr pointer_into(const Array& array, cudaPos start, cudaExtent extent) {
    const auto fits = [](uint64_t from, uint64_t length, uint64_t room) {
        return from <= room && length <= room - from;
    };
    require(fits(start.x, extent.width, array.pitch()) &&
            fits(start.y, extent.height, array.rows()) &&
            fits(start.z, extent.depth, array.slices()));
    return {pointer_to(array.address), array.pitch(), array.pitch(), array.rows()};
}

// A place in an array, with x in bytes; or else memory with its pitch.
struct End {
    cudaArray_const_t array;
    size_t x, y;
    const void* memory = nullptr;
    size_t pitch = 0;
};

End in_memory(const void* memory, size_t pitch) { return {nullptr, 0, 0, memory, pitch}; }

Region region_at(End end, size_t width, size_t height) {
    if (end.memory || !end.array) {
        require(end.memory);
        require(end.pitch >= width, cudaErrorInvalidPitchValue);
        return {address_of(end.memory), end.pitch};
    }
    const Array& array = array_of(end.array);
    const Region whole{address_of(pointer_into(array, {end.x, end.y, 0}, {width, height, 1}).ptr),
                       array.pitch()};
    return {whole.row(end.y, 0) + end.x, whole.pitch};
}

cudaError_t copy_rectangle(End to, End from, size_t width, size_t height, cudaMemcpyKind kind,
                           const char* name, InStream in = {}) {
    return api([&] {
        const Region target = region_at(to, width, height), source = region_at(from, width, height);
        issue(prepare_copy(target, source, {width, height}, kind, name), in);
    });
}

// These go on from the end of a row into the next.
cudaError_t copy_run(End to, End from, size_t size, cudaMemcpyKind kind, const char* name,
                     InStream in = {}) {
    return api([&] {
        issue(prepare_copy(region_at(to, 0, 0), region_at(from, 0, 0), {size}, kind, name), in);
    });
}

}  // namespace

unsigned channels_of(const cudaChannelFormatDesc& format) {
    const int bits = format.x;
    const unsigned channels = format.w ? 4 : format.y ? 2 : 1;
    if (format.f > cudaChannelFormatKindNone) fail_unsupported("texture_kinds");
    const bool is_float = format.f == cudaChannelFormatKindFloat;
    require(format.f != cudaChannelFormatKindNone &&
                (bits == 16 || bits == 32 || (bits == 8 && !is_float)) &&
                format.y == bits * (channels > 1) && format.z == bits * (channels > 2) &&
                format.w == format.z,
            cudaErrorInvalidChannelDescriptor);
    return channels;
}

Array& array_of(cudaArray_const_t handle) { return arrays()[handle]; }

cudaMemcpy3DParms without_arrays(cudaMemcpy3DParms copy) {
    require(!(copy.srcArray && copy.srcPtr.ptr) && !(copy.dstArray && copy.dstPtr.ptr));
    const uint64_t size = array_of(copy.srcArray ? copy.srcArray : copy.dstArray).texel_bytes();
    copy.extent.width *= size;
    const auto replace = [&](cudaArray_t& handle, cudaPos& start, cudaPitchedPtr& pointer) {
        if (!handle) return;
        const Array& array = array_of(std::exchange(handle, nullptr));
        require(array.texel_bytes() == size);
        start.x *= size;
        pointer = pointer_into(array, start, copy.extent);
    };
    replace(copy.srcArray, copy.srcPos, copy.srcPtr);
    replace(copy.dstArray, copy.dstPos, copy.dstPtr);
    return copy;
}

void reset_arrays() {
    std::erase_if(arrays().all(),
                  [](const auto& entry) { return entry.second.gpu == current_gpu(); });
}

}  // namespace sim::runtime

using namespace sim::runtime;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* handle, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
    return api([&] {
        if (flags & ~(cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayTextureGather))
            fail_unsupported("texture_kinds");
        output(handle) = nullptr;
        channels_of(output(format));
        require(extent.width && has_valid_size(extent, flags & cudaArrayLayered));
        Array array{0, *format, extent, flags, current_gpu()};
        array.address = allocate_on_device(array.pitch() * array.rows() * array.slices());
        *handle = const_cast<cudaArray_t>(arrays().add(array));
    });
}

cudaError_t cudaMallocArray(cudaArray_t* handle, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
    return cudaMalloc3DArray(handle, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t handle) {
    return api([&] {
        if (!handle) return;
        free_on_device(array_of(handle).address);
        arrays().remove(handle);
    });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t handle) {
    return api([&] {
        const Array& array = array_of(handle);
        if (format) *format = array.format;
        if (extent) *extent = array.extent;
        if (flags) *flags = array.flags;
    });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t handle) {
    return api([&] { output(format) = array_of(handle).format; });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
    return copy_rectangle({to, x, y}, in_memory(from, pitch), width, height, kind, __func__);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
    return copy_rectangle({to, x, y}, in_memory(from, pitch), width, height, kind, __func__,
                          stream);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
    return copy_rectangle(in_memory(to, pitch), {from, x, y}, width, height, kind, __func__);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
    return copy_rectangle(in_memory(to, pitch), {from, x, y}, width, height, kind, __func__,
                          stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
    return copy_rectangle({to, to_x, to_y}, {from, from_x, from_y}, width, height, kind, __func__);
}

// These are deprecated, but older textbooks use them.
extern "C" {

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t size,
                              cudaMemcpyKind kind) {
    return copy_run({to, x, y}, in_memory(from, 0), size, kind, __func__);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                   size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_run({to, x, y}, in_memory(from, 0), size, kind, __func__, stream);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t size,
                                cudaMemcpyKind kind) {
    return copy_run(in_memory(to, 0), {from, x, y}, size, kind, __func__);
}
}
