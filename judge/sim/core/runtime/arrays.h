// CUDA arrays. Each is ordinary device memory here, with its rows one after another.
#pragma once

#include "runtime/runtime.h"

namespace sim::runtime {

struct Array {
    uint64_t address;
    cudaChannelFormatDesc format;
    cudaExtent extent;  // As it was asked for, with 0 for a dimension that it lacks.
    unsigned flags;
    int gpu;

    uint64_t texel_bytes() const { return (format.x + format.y + format.z + format.w) / 8; }
    uint64_t pitch() const { return extent.width * texel_bytes(); }
    uint64_t rows() const { return std::max<uint64_t>(extent.height, 1); }
    uint64_t slices() const { return std::max<uint64_t>(extent.depth, 1); }
};

// Fails unless a texture can have this format.
unsigned channels_of(const cudaChannelFormatDesc& format);
Array& array_of(cudaArray_const_t handle);
// The same copy, with pointers and sizes in bytes in place of arrays and sizes in elements.
cudaMemcpy3DParms without_arrays(cudaMemcpy3DParms copy);
// Forgets those of the current GPU, whose memory is about to be freed.
void reset_arrays();

}  // namespace sim::runtime
