#include "memory/texture.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>

#include "numerics/formats.h"

namespace sim {
namespace {

using Edge = Texture::Edge;
using TexelKind = Texture::Kind;

constexpr int kWeightBits = 8, kWholeWeight = 1 << kWeightBits;
constexpr int kGuardBits = 4;  // That a texel keeps when it is aligned to a larger one.

// The two texels around a coordinate, each -1 for the border, and the weight of the second.
struct Neighbours {
    int64_t index[2];
    uint32_t weight;
};

int64_t addressed(int64_t index, int64_t size, Edge edge) {
    const int64_t folded = (index % (2 * size) + 2 * size) % (2 * size);
    switch (edge) {
        case Edge::wrap:
            return folded % size;
        case Edge::mirror:
            return folded < size ? folded : 2 * size - 1 - folded;
        case Edge::clamp:
            return std::clamp<int64_t>(index, 0, size - 1);
        default:
            return index >= 0 && index < size ? index : -1;
    }
}

Neighbours neighbours(const Texture& texture, float coordinate, unsigned axis) {
    const int64_t size = texture.size[axis];
    Edge edge = texture.edges[axis];
    const bool repeats = edge == Edge::wrap || edge == Edge::mirror;
    if (repeats && !texture.has_normalized_coordinates) edge = Edge::clamp;
    // Every float this large is an even number, and so is as good as any larger one.
    double place = std::isnan(coordinate) ? 0 : std::clamp(flush(coordinate), -0x1p30f, 0x1p30f);
    if (texture.has_normalized_coordinates) {
        const int bits = size <= 1 << 13 ? 21 : size <= 1 << 16 ? 22 : 23;  // Kept after the point.
        place = std::ldexp(std::floor(std::ldexp(place, bits)), -bits) * size;
    }
    if (!texture.filters) return {{addressed(std::floor(place), size, edge), -1}, 0};
    int64_t fixed = std::floor((place - 0.5) * kWholeWeight + 0.5);
    if (edge == Edge::clamp) fixed = std::clamp<int64_t>(fixed, 0, (size - 1) * kWholeWeight);
    const int64_t first = fixed >> kWeightBits;
    return {{addressed(first, size, edge), addressed(first + 1, size, edge)},
            uint32_t(fixed & (kWholeWeight - 1))};
}

uint32_t share(uint32_t whole, uint32_t weight) {
    return (whole * weight + kWholeWeight / 2) >> kWeightBits;
}

int64_t largest_integer(const Texture& texture) {
    return (int64_t{1} << (texture.bits - (texture.kind == TexelKind::signed_integer))) - 1;
}

// An integer, or the bits of a float.
int64_t channel_of(const Texture& texture, const Tap& tap, unsigned channel) {
    const float colour = texture.border[channel];
    if (tap.is_border && texture.reads_normalized) {
        const float least = texture.kind == TexelKind::signed_integer ? -1 : 0;
        return std::fmin(std::fmax(colour, least), 1.0) * largest_integer(texture);
    }
    if (tap.is_border && texture.kind == TexelKind::floating && texture.bits == 16)
        return bits_of(Half::to_float(narrow(colour, kHalf, Rounding::zero)));
    uint32_t stored = 0;
    const void* texel = tap.bytes.data() + channel * texture.bits / 8;
    std::memcpy(&stored, tap.is_border ? &colour : texel, texture.bits / 8);
    const unsigned spare = 32 - texture.bits;
    if (texture.kind == TexelKind::signed_integer) return int32_t(stored << spare) >> spare;
    return texture.kind == TexelKind::floating && spare ? bits_of(Half::to_float(stored)) : stored;
}

// Each slice's texels are cut off below the largest of them, and then added exactly.
float blend_floats(const Texture& texture, const Taps& taps, unsigned channel) {
    const int precision = (texture.bits == 32 ? kSingle : kHalf).fraction_bits + 1;
    const auto value = [&](const Tap& tap) {
        return flush(as_float(channel_of(texture, tap, channel)));
    };
    double sum = 0;
    for (const auto slice : {std::span(taps).first(4), std::span(taps).last(4)}) {
        int top = -1000;
        for (const Tap& tap : slice)
            if (tap.weight && std::isnormal(value(tap)))
                top = std::max(top, std::ilogb(value(tap)));
        const double unit = std::ldexp(1.0, top + 1 - precision - kGuardBits);
        for (const Tap& tap : slice) {
            if (tap.is_used && !std::isfinite(value(tap)))
                sum += value(tap);
            else if (tap.weight)
                sum += std::trunc(value(tap) / unit) * unit * tap.weight / kWholeWeight;
        }
    }
    int exponent = 0;
    const double fraction = std::frexp(sum, &exponent);
    const float rounded =
        std::ldexp(std::round(std::ldexp(fraction, precision)), exponent - precision);
    if (texture.bits == 16) return canonical(Half::to_float(Half::from_float(rounded)));
    return canonical(flush(rounded));
}

// The result has 16 bits, whatever the texels have.
float blend_integers(const Texture& texture, const Taps& taps, unsigned channel) {
    const bool is_signed = texture.kind == TexelKind::signed_integer;
    const int64_t top = is_signed ? INT16_MAX : UINT16_MAX;
    int64_t sum = 0;
    for (const Tap& tap : taps) sum += tap.weight * channel_of(texture, tap, channel);
    const int64_t scaled =
        is_signed && texture.bits == 8
            ? sum + ((sum + (sum >> 12) * 16 + 64) >> 7)
            : (sum * (top / largest_integer(texture)) + kWholeWeight / 2) >> kWeightBits;
    return double(std::max(scaled, -top)) / top;
}

uint32_t blend_channel(const Texture& texture, const Taps& taps, unsigned channel) {
    if (texture.filters) {
        return bits_of(texture.reads_normalized ? blend_integers(texture, taps, channel)
                                                : blend_floats(texture, taps, channel));
    }
    const int64_t value = channel_of(texture, taps[0], channel);
    if (!texture.reads_normalized) return value;
    return bits_of(float(std::max(double(value) / largest_integer(texture), -1.0)));
}

}  // namespace

Taps taps_at(const Texture& texture, std::array<float, 3> coordinates, uint32_t layer) {
    Neighbours around[3] = {};
    around[2] = {{std::min<int64_t>(layer, texture.size[2] - 1), -1}, 0};
    for (unsigned axis = 0; axis < texture.dimensions; ++axis)
        around[axis] = neighbours(texture, coordinates[axis], axis);
    const auto& [x, y, z] = around;
    Taps taps;
    for (unsigned corner = 0; corner < taps.size(); ++corner) {
        const bool right = corner & 1, below = corner & 2, behind = corner & 4;
        if ((right && !x.weight) || (below && !y.weight) || (behind && !z.weight)) continue;
        // A weight is split between the slices, then the columns, then the rows, rounded each time.
        const uint32_t slice = behind ? z.weight : kWholeWeight - z.weight;
        const uint32_t column = right ? share(slice, x.weight) : slice - share(slice, x.weight);
        const uint32_t diagonal = share(column, right ? y.weight : kWholeWeight - y.weight);
        const int64_t at[] = {x.index[right], y.index[below], z.index[behind]};
        taps[corner] = {true, std::ranges::min(at) < 0,
                        right == below ? diagonal : column - diagonal,
                        texture.address + at[0] * texture.texel_bytes() +
                            (at[2] * texture.size[1] + at[1]) * texture.pitch};
    }
    return taps;
}

Taps taps_of_element(const Texture& texture, int32_t index) {
    const bool is_inside = index >= 0 && uint64_t(index) < texture.size[0];
    return {Tap{is_inside, false, kWholeWeight,
                texture.address + uint64_t(index) * texture.texel_bytes()}};
}

std::array<uint32_t, 4> blend_taps(const Texture& texture, const Taps& taps) {
    std::array<uint32_t, 4> channels = {};
    for (unsigned channel = 0; channel < texture.channels; ++channel)
        channels[channel] = blend_channel(texture, taps, channel);
    return channels;
}

}  // namespace sim
