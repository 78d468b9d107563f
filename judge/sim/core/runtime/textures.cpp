#include "runtime/textures.h"

#include <algorithm>

#include "memory/texture.h"
#include "runtime/allocations.h"
#include "runtime/arrays.h"

namespace sim::runtime {
namespace {

struct Described {
    cudaResourceDesc resource;
    cudaTextureDesc reading;
    int gpu;
};

std::map<uint64_t, Described>& textures() { return immortal<std::map<uint64_t, Described>>(); }

Described& described(cudaTextureObject_t handle) {
    require(textures().contains(handle));
    return textures()[handle];
}

Texture of_format(const cudaChannelFormatDesc& format, uint64_t address) {
    Texture texture{current_gpu(), address};
    texture.channels = channels_of(format), texture.bits = format.x;
    texture.kind = Texture::Kind(format.f);
    return texture;
}

uint64_t aligned_address(const void* pointer) {
    const uint64_t address = address_of(pointer);
    require(place_of(address) != Place::pageable && address % Gpu::kPitchAlignment == 0);
    return address;
}

Texture over(const cudaResourceDesc& resource) {
    if (resource.resType == cudaResourceTypeLinear) {
        const auto& memory = resource.res.linear;
        Texture texture = of_format(memory.desc, aligned_address(memory.devPtr));
        texture.size = {memory.sizeInBytes / texture.texel_bytes(), 1, 1};
        texture.is_linear_memory = true;
        return texture;
    }
    if (resource.resType == cudaResourceTypePitch2D) {
        const auto& memory = resource.res.pitch2D;
        Texture texture = of_format(memory.desc, aligned_address(memory.devPtr));
        texture.size = {memory.width, memory.height, 1}, texture.pitch = memory.pitchInBytes;
        require(memory.width && memory.width <= Gpu::kMaxTextureWidth && memory.height &&
                memory.height <= Gpu::kMaxTextureHeight);
        require(texture.pitch % Gpu::kTexturePitchAlignment == 0);
        return texture;
    }
    require(resource.resType == cudaResourceTypeArray);
    const Array& array = array_of(resource.res.array.array);
    Texture texture = of_format(array.format, array.address);
    texture.size = {array.extent.width, array.rows(), array.slices()},
    texture.pitch = array.pitch();
    if (array.flags & cudaArrayLayered)
        texture.dimensions = array.extent.height ? 2 : 1;
    else if (array.extent.depth)
        texture.dimensions = 3;
    return texture;
}

void set_reading(Texture& texture, const cudaTextureDesc& reading) {
    if (reading.sRGB) fail_unsupported("texture_kinds");
    const bool is_float = texture.kind == Texture::Kind::floating;
    texture.reads_normalized = reading.readMode == cudaReadModeNormalizedFloat;
    texture.filters = reading.filterMode == cudaFilterModeLinear;
    require(!texture.reads_normalized || (!is_float && texture.bits < 32),
            cudaErrorInvalidNormSetting);
    require(!texture.filters || is_float || texture.reads_normalized,
            cudaErrorInvalidFilterSetting);
    texture.filters &= !texture.is_linear_memory;
    texture.has_normalized_coordinates = reading.normalizedCoords;
    for (unsigned axis = 0; axis < 3; ++axis) {
        require(unsigned(reading.addressMode[axis]) <= cudaAddressModeBorder);
        texture.edges[axis] = Texture::Edge(reading.addressMode[axis]);
    }
    std::ranges::copy(reading.borderColor, texture.border.begin());
}

}  // namespace

void reset_textures() {
    std::erase_if(textures(), [](const auto& entry) {
        if (entry.second.gpu == current_gpu()) state().device.remove_texture(entry.first);
        return entry.second.gpu == current_gpu();
    });
    reset_arrays();
}

}  // namespace sim::runtime

using namespace sim::runtime;

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* handle, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* reading,
                                    const cudaResourceViewDesc* view) {
    return api([&] {
        if (view) fail_unsupported("texture_kinds");
        sim::Texture texture = over(output(resource));
        set_reading(texture, output(reading));
        output(handle) = state().device.add_texture(texture);
        textures()[*handle] = {*resource, *reading, current_gpu()};
    });
}

// Kernels that are already queued may still use it.
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) {
    return api([&] {
        if (!textures().contains(handle)) return;
        state().scheduler.note_unawaited();
        state().scheduler.drain(described(handle).gpu);
        state().device.remove_texture(handle);
        textures().erase(handle);
    });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t handle) {
    return api([&] { output(resource) = described(handle).resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* reading, cudaTextureObject_t handle) {
    return api([&] { output(reading) = described(handle).reading; });
}
