// The modifiers that floating-point instructions have in common.
#pragma once

#include "isa/lanewise.h"

#include "numerics/formats.h"

namespace sim {

struct FloatForm {
    Rounding rounding : 2 = Rounding::nearest;
    bool flushes : 1 = false;    // .ftz: subnormal sources and results become zeros.
    bool saturates : 1 = false;  // .sat: the result is clamped to [0, 1].
    bool rectifies : 1 = false;  // .relu: a negative result becomes zero.
    bool keeps_nan : 1 = false;  // .NaN: min and max give NaN if either source is one.

    bool operator==(const FloatForm&) const = default;

    uint32_t word() const {
        return flushes | saturates << 1 | rectifies << 2 | keeps_nan << 3 |
               static_cast<uint32_t>(rounding) << 4;
    }
};

// A form's word as masks of all ones or none: g++ does not vectorise a loop that tests a flag.
inline uint32_t flush_mask(Modifiers form) { return -(form.bits & 1); }
inline uint32_t saturate_mask(Modifiers form) { return -(form.bits >> 1 & 1); }
inline uint32_t rectify_mask(Modifiers form) { return -(form.bits >> 2 & 1); }
inline uint32_t keep_nan_mask(Modifiers form) { return -(form.bits >> 3 & 1); }
inline Rounding rounding_of(Modifiers form) { return static_cast<Rounding>(form.bits >> 4); }

// Takes .ftz, and those of "rounding", "sat", "relu" and "NaN" that the instruction allows.
inline FloatForm take_float_form(Opcode& opcode, std::initializer_list<std::string_view> allowed) {
    FloatForm form{.flushes = opcode.take("ftz")};
    for (const std::string_view modifier : allowed) {
        if (modifier == "rounding") {
            const int rounding = opcode.take_one_of({"rn", "rz", "rm", "rp"});
            if (rounding >= 0) form.rounding = static_cast<Rounding>(rounding);
        } else if (opcode.take(modifier)) {
            form.saturates |= modifier == "sat";
            form.rectifies |= modifier == "relu";
            form.keeps_nan |= modifier == "NaN";
        }
    }
    return form;
}

inline bool is_packed(Type type) { return type == Type::f16x2 || type == Type::bf16x2; }
inline bool is_float(Type type) { return type >= Type::f16; }

// The format of one element. A tf32 is stored as a float.
inline Format format_of(Type type) {
    if (type == Type::f16 || type == Type::f16x2) return kHalf;
    if (type == Type::bf16 || type == Type::bf16x2) return kBrain;
    return type == Type::f64 ? kDouble : kSingle;
}

inline float flushed(Modifiers form, float value) {
    return as_float(blend(flush_mask(form), bits_of(flush(value)), bits_of(value)));
}

inline float saturated(Modifiers form, float value) {
    return as_float(blend(saturate_mask(form), bits_of(saturate(value)), bits_of(value)));
}

// The lesser or the greater of two floats. -0 is less than +0, and if only one is a NaN, the other
// is the result.
template <bool kGreater>
inline float extreme(Modifiers form, float a, float b) {
    const uint32_t x = bits_of(a), y = bits_of(b);
    const uint32_t chosen = choose((kGreater ? a > b : a < b) | (b != b), x, y);
    const uint32_t result = choose(a == b, kGreater ? x & y : x | y, chosen);
    return as_float(result | choose((a != a) | (b != b), keep_nan_mask(form), 0));
}

}  // namespace sim
