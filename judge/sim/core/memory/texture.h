// A texture object, and how a GPU samples one. The arithmetic is that of an H200, found by
// experiment; docs/simulator.md says how closely it agrees.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace sim {

struct Texture {
    // The first two are in the order of CUDA's enums.
    enum class Kind : uint8_t { signed_integer, unsigned_integer, floating };
    enum class Edge : uint8_t { wrap, clamp, mirror, border };

    uint32_t texel_bytes() const { return channels * bits / 8; }

    int gpu;
    uint64_t address, pitch;
    std::array<uint64_t, 3> size;  // In texels. The third counts slices or layers.
    Kind kind;
    uint32_t channels, bits;
    uint32_t dimensions = 2;  // Unless it has layers, a line is filtered as a plane of one row.
    bool is_linear_memory = false;
    std::array<Edge, 3> edges = {};
    bool filters = false, has_normalized_coordinates = false, reads_normalized = false;
    std::array<float, 4> border = {};
};

// One of the texels that a fetch reads.
struct Tap {
    bool is_used = false, is_border = false;
    uint32_t weight = 0;  // In 256ths.
    uint64_t address = 0;
    std::array<std::byte, 16> bytes = {};  // For the caller to load, if it is used and no border.
};

using Taps = std::array<Tap, 8>;

Taps taps_at(const Texture& texture, std::array<float, 3> coordinates, uint32_t layer);
Taps taps_of_element(const Texture& texture, int32_t index);
// The four channels, as the bits of floats or integers.
std::array<uint32_t, 4> blend_taps(const Texture& texture, const Taps& taps);

}  // namespace sim
