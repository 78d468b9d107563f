// cvt. One function serves every form, and the frequent ones have vectorised shortcuts.
#include <algorithm>

#include "isa/float_form.h"
#include "isa/lanewise.h"
#include "isa/scalar.h"
#include "isa/table.h"

namespace sim {
namespace {

struct Conversion {
    Type to, from;
    FloatForm form;
    bool integral;  // Whether a float is rounded to a whole number.
};

uint64_t integer_from(Conversion how, double value) {
    if (value != value) {
        const bool wide = how.from == Type::f64 || bits_of(how.to) == 64;
        return wide ? extended(uint64_t{1} << (bits_of(how.to) - 1), how.to) : 0;
    }
    const double whole = round_to_integral(std::clamp(value, -0x1p65, 0x1p65), how.form.rounding);
    return clamped(static_cast<Integer>(whole), how.to);
}

uint64_t float_from(Conversion how, double value) {
    const Format to = format_of(how.to);
    if (how.form.saturates) value = value > 0 ? std::min(value, 1.0) : 0;
    if (how.form.rectifies && value <= 0) value = 0;
    if (value != value) {
        // Only the double-precision unit keeps a NaN's payload.
        if (how.to != Type::f64 && how.from != Type::f64) return to.nan();
        if (how.form.flushes && how.from == Type::f32) value = widen(kSingle.nan(), kSingle);
    } else if (how.integral) {
        value = round_to_integral(value, how.form.rounding);
    }
    const uint64_t bits = narrow(value, to, how.form.rounding);
    if (!how.form.flushes || how.to != Type::f32) return bits;
    // .ftz flushes a result if, rounded with an unlimited exponent, it is below the least normal
    // float.
    const bool tiny =
        (narrow(2 * value, to, how.form.rounding) & to.infinity()) < 2 * to.least_normal();
    return tiny ? bits & to.sign() : bits;
}

uint64_t convert_one(Conversion how, uint64_t source) {
    if (is_integer(how.from)) {
        Integer value = extended(source, how.from);
        if (is_integer(how.to))
            return how.form.saturates ? clamped(value, how.to) : extended(value, how.to);
        if (how.form.saturates) value = value > 0;
        return from_integer(value < 0 ? -value : value, value < 0, format_of(how.to),
                            how.form.rounding);
    }
    // Hardware ignores .ftz when it converts to a half.
    if (how.form.flushes && how.from == Type::f32 && how.to != Type::f16)
        source = kSingle.flush(source);
    const double value = widen(source, format_of(how.from));
    return is_integer(how.to) ? integer_from(how, value) : float_from(how, value);
}

uint64_t convert(Conversion how, const Sources& in) {
    const uint64_t first = convert_one(how, in[0]);
    return is_packed(how.to) ? first << 16 | convert_one(how, in[1]) : first;
}

template <class To, class From>
To cast(From value) {
    return static_cast<To>(value);
}

template <Rounding kRounding>
float to_integral(float value) {
    if (kRounding == Rounding::zero) return canonical(std::trunc(value));
    if (kRounding == Rounding::down) return canonical(std::floor(value));
    return canonical(kRounding == Rounding::up ? std::ceil(value) : std::rint(value));
}

int32_t truncated(float value) {
    const bool fits = std::fabs(value) < 0x1p31f;
    const auto whole = static_cast<int32_t>(as_float(choose(fits, bits_of(value), 0)));
    return choose(value >= 0x1p31f, INT32_MAX, choose(value <= -0x1p31f, INT32_MIN, whole));
}

template <Rounding kRounding>
int32_t to_int(float value) {
    return truncated(kRounding == Rounding::zero ? value : to_integral<kRounding>(value));
}

uint32_t truncated_unsigned(float value) {
    const bool fits = (value > 0) & (value < 0x1p32f);
    const auto whole = static_cast<int64_t>(as_float(choose(fits, bits_of(value), 0)));
    return choose(value >= 0x1p32f, UINT32_MAX, whole);
}

int32_t truncated_double(double value) {
    return choose_double(value > INT32_MIN, std::min<double>(value, INT32_MAX), INT32_MIN);
}

float from_half(uint32_t bits) { return canonical(Half::to_float(bits)); }

template <class Narrow>
uint32_t to_pair(float high, float low) {
    return Narrow::from_float(high) << 16 | Narrow::from_float(low);
}

// The narrower of the two types decides which bits are kept and how they are extended.
Binding bind_resize(const Opcode& op, Type to, Type from) {
    if (bits_of(to) == 64 && bits_of(from) == 64) return lanewise<cast<uint64_t, uint64_t>>(op);
    if (from == Type::s8 && to == Type::u16) return {};
    return for_type<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t>(
        bits_of(to) <= bits_of(from) ? to : from, [&]<class T>(T) {
            if (bits_of(to) == 64) return lanewise<cast<uint64_t, T>>(op);
            if (bits_of(from) == 64) return lanewise<cast<T, uint64_t>>(op);
            return lanewise<cast<T, uint32_t>>(op);
        });
}

template <Rounding kRounding>
Binding bind_whole(const Opcode& op, Type to) {
    if (to == Type::s32) return lanewise<to_int<kRounding>>(op);
    return to == Type::f32 ? lanewise<to_integral<kRounding>>(op) : Binding{};
}

Binding bind_frequent(const Opcode& op, Conversion how) {
    const auto is = [&](Type to, Type from) { return how.to == to && how.from == from; };
    if (how.integral) {
        if (how.form == FloatForm{Rounding::zero}) {
            if (is(Type::u32, Type::f32)) return lanewise<truncated_unsigned>(op);
            if (is(Type::s32, Type::f64)) return lanewise<truncated_double>(op);
        }
        if (how.from != Type::f32 || how.form != FloatForm{how.form.rounding}) return {};
        static constexpr std::array kByRounding = {
            bind_whole<Rounding::nearest>, bind_whole<Rounding::zero>, bind_whole<Rounding::down>,
            bind_whole<Rounding::up>};
        return kByRounding[static_cast<size_t>(how.form.rounding)](op, how.to);
    }
    if (is(Type::f32, Type::f32) && how.form == FloatForm{.saturates = true})
        return lanewise<saturate>(op);
    if (how.form != FloatForm{}) return {};
    if (is_integer(how.to) && is_integer(how.from)) return bind_resize(op, how.to, how.from);
    if (is(Type::f32, Type::f32)) return lanewise<cast<uint32_t, uint32_t>>(op);
    if (is(Type::f64, Type::f64)) return lanewise<cast<uint64_t, uint64_t>>(op);
    if (is_integer(how.from)) {
        return for_type<float, double>(how.to, [&]<class To>(To) {
            return for_type<int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>(
                how.from, [&]<class From>(From) { return lanewise<cast<To, From>>(op); });
        });
    }
    if (is(Type::f64, Type::f32)) return lanewise<cast<double, float>>(op);
    if (is(Type::f32, Type::f64)) return lanewise<cast<float, double>>(op);
    if (is(Type::f32, Type::f16)) return lanewise<from_half>(op);
    if (is(Type::f32, Type::bf16)) return lanewise<Brain::to_float>(op);
    if (is(Type::f16, Type::f32)) return lanewise<Half::from_float>(op);
    if (is(Type::bf16, Type::f32)) return lanewise<Brain::from_float>(op);
    if (is(Type::f16x2, Type::f32)) return lanewise<to_pair<Half>>(op, Flow::pack);
    if (is(Type::bf16x2, Type::f32)) return lanewise<to_pair<Brain>>(op, Flow::pack);
    return {};
}

Binding decode_cvt(Opcode& op) {
    Conversion how{op.take_type(), op.take_type(),
                   take_float_form(op, {"rounding", "sat", "relu"})};
    if (const int rounding = op.take_one_of({"rni", "rzi", "rmi", "rpi"}); rounding >= 0) {
        how.form.rounding = static_cast<Rounding>(rounding);
        how.integral = true;
    }
    const unsigned to = bits_of(how.to), from = bits_of(how.from);
    if (to < 8 || from < 8 || how.to == Type::tf32 || is_packed(how.from)) return {};
    if (const Binding binding = bind_frequent(op, how); binding.run) return binding;
    if (is_packed(how.to))
        return scalar<convert>(op.has_operands({to}, {from, from}), how, Flow::pack);
    return scalar<convert>(op.has_operands({to}, {from}), how);
}

// Rounds to ten fraction bits, with ties away from zero.
uint32_t to_tensor_float(uint32_t bits) {
    const bool finite = (bits & kSingle.infinity()) != kSingle.infinity();
    return (bits + choose(finite, 0x1000, 0)) & ~0x1FFFu;
}

Binding decode_tf32(Opcode& op) {
    return op.take("rna") && op.take("tf32") && op.take("f32") ? lanewise<to_tensor_float>(op)
                                                               : Binding{};
}

struct Packing {
    uint8_t bits;
    bool is_signed;
};

// Shifts two saturated integers into the third source from below.
uint64_t pack(Packing to, const Sources& in) {
    uint64_t packed = in[2];
    for (const uint64_t source : {in[0], in[1]}) {
        const Integer value = clamped(static_cast<int32_t>(source), to.bits, to.is_signed);
        packed = packed << to.bits | (value & low_bits(to.bits));
    }
    return packed;
}

Binding decode_pack(Opcode& op) {
    const int to = op.take_one_of({"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"});
    if (to < 0 || !op.take("pack") || !op.take("sat") || !op.take("s32")) return {};
    const bool suits =
        op.take("b32") ? op.has_operands({32}, {32, 32, 32}) : op.has_operands({32}, {32, 32});
    return scalar<pack>(suits, Packing{static_cast<uint8_t>(2 << to / 2), to % 2 == 1}, Flow::pack);
}

constexpr Row kRows[] = {{"cvt", decode_cvt}, {"cvt", decode_tf32}, {"cvt", decode_pack}};

}  // namespace

const Family kConvertFamily = kRows;

}  // namespace sim
