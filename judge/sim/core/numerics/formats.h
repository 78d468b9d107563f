// Floating-point formats, and conversions between them as NVIDIA's hardware does them.
//
// The inline functions have no branches and no intrinsics, so loops over lanes vectorise on any
// processor.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

namespace sim {

enum class Rounding : uint8_t { nearest, zero, down, up };

// Sets the rounding mode of this host thread until the object is destroyed.
class HostRounding {
  public:
    explicit HostRounding(Rounding rounding);
    HostRounding(const HostRounding&) = delete;
    ~HostRounding();
};

struct Format {
    int exponent_bits;
    int fraction_bits;

    constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
    constexpr uint64_t sign() const { return uint64_t{1} << (exponent_bits + fraction_bits); }
    constexpr uint64_t least_normal() const { return uint64_t{1} << fraction_bits; }
    constexpr uint64_t one() const { return bias() * least_normal(); }
    constexpr uint64_t infinity() const { return sign() - least_normal(); }
    // What arithmetic in the formats of 32 bits or fewer gives for every NaN.
    constexpr uint64_t nan() const { return sign() - 1; }
    constexpr uint64_t flush(uint64_t bits) const {
        return bits & infinity() ? bits : bits & sign();
    }
    constexpr bool operator==(const Format&) const = default;
};

inline constexpr Format kHalf{5, 10}, kBrain{8, 7}, kSingle{8, 23}, kDouble{11, 52};

// Exact. A NaN keeps its sign and payload, and becomes quiet.
double widen(uint64_t bits, Format from);
// A NaN keeps its sign and the top of its payload, and becomes quiet.
uint64_t narrow(double value, Format to, Rounding rounding);
// An integer's magnitude and sign, rounded once.
uint64_t from_integer(uint64_t magnitude, bool negative, Format to, Rounding rounding);
double round_to_integral(double value, Rounding rounding);

inline uint32_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }
inline uint64_t bits_of(double value) { return std::bit_cast<uint64_t>(value); }
inline float as_float(uint32_t bits) { return std::bit_cast<float>(bits); }
inline double as_double(uint64_t bits) { return std::bit_cast<double>(bits); }

inline uint32_t blend(uint32_t mask, uint32_t yes, uint32_t no) { return no ^ ((yes ^ no) & mask); }

// `condition ? yes : no` in a form that the compiler never turns into a branch.
inline uint32_t choose(bool condition, uint32_t yes, uint32_t no) {
    return blend(-uint32_t{condition}, yes, no);
}

inline double choose_double(bool condition, double yes, double no) {
    return as_double(bits_of(no) ^ ((bits_of(yes) ^ bits_of(no)) & -uint64_t{condition}));
}

// What double arithmetic gives for a NaN: the first of the sources that is one, made quiet.
inline double first_nan() { return as_double(0xFFF8000000000000); }
inline double first_nan(double source, auto... others) {
    const double quiet = as_double(bits_of(source) | kDouble.least_normal() / 2);
    return choose_double(source != source, quiet, first_nan(others...));
}

inline float canonical(float value) {
    return as_float(choose(value != value, kSingle.nan(), bits_of(value)));
}

inline float flush(float value) {
    const uint32_t bits = bits_of(value);
    return as_float(choose(bits & kSingle.infinity(), bits, bits & kSingle.sign()));
}

// Clamps to [+0, 1], and turns NaN into +0.
inline float saturate(float value) {
    return as_float(choose(value > 0, choose(value < 1, bits_of(value), kSingle.one()), 0));
}

// The 16-bit formats, held in the low bits of a word. `from_float` rounds to nearest.
struct Half {
    static constexpr Format format = kHalf;

    static float to_float(uint32_t bits) {
        const uint32_t magnitude = bits & 0x7FFF;
        const uint32_t normal = (magnitude << 13) + (112 << 23);
        const uint32_t subnormal = bits_of(float(int32_t(magnitude)) * 0x1p-24f);
        const uint32_t large = choose(magnitude >= 0x7C00, normal + (112 << 23), normal);
        return as_float(choose(magnitude < 0x400, subnormal, large) | (bits & 0x8000) << 16);
    }

    static uint32_t from_float(float value) {
        const uint32_t magnitude = bits_of(value) & 0x7FFFFFFF;
        const uint32_t normal = (magnitude - (112 << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13;
        // Floats just above 0.5 are spaced as subnormal halves are, so the addition rounds.
        const uint32_t subnormal = bits_of(as_float(magnitude) + 0.5f) - bits_of(0.5f);
        const uint32_t large = choose(normal > 0x7C00, 0x7C00, normal);
        const uint32_t result = choose(magnitude < 113 << 23, subnormal, large);
        return choose(value != value, 0x7FFF, result | (bits_of(value) >> 16 & 0x8000));
    }
};

struct Brain {
    static constexpr Format format = kBrain;

    static float to_float(uint32_t bits) { return as_float(bits << 16); }

    static uint32_t from_float(float value) {
        const uint32_t bits = bits_of(value);
        return choose(value != value, 0x7FFF, (bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
    }
};

// a * b + c for operands of a 16-bit format. Rounding the result to that format gives the same as
// rounding the exact value, because an inexact result is made odd and so never looks like a tie.
inline float fused_for_narrowing(float a, float b, float c) {
    const double product = double{a} * b, sum = product + c, part = sum - product;
    const float rounded = float(sum);
    const double excess = (sum - rounded) + ((product - (sum - part)) + (c - part));
    const double outwards = excess * sum;
    const uint32_t truncated = bits_of(rounded) - (outwards < 0);
    return as_float(truncated | (outwards < 0) | (outwards > 0));
}

}  // namespace sim
