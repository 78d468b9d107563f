// Arithmetic on half and bfloat16, alone or in pairs.
#include "isa/float_form.h"
#include "isa/lanewise.h"
#include "isa/table.h"

namespace sim {
namespace {

// A float has more than twice a half's digits, so rounding a sum or a product to a float first does
// not change the result.
float add(Modifiers, float a, float b) { return a + b; }
float subtract(Modifiers, float a, float b) { return a - b; }
float multiply(Modifiers, float a, float b) { return a * b; }
float negate(Modifiers, float a) { return -a; }
float absolute(Modifiers, float a) { return std::fabs(a); }
float fused(Modifiers, float a, float b, float c) { return fused_for_narrowing(a, b, c); }

template <class Narrow>
uint32_t flushed_bits(Modifiers form, uint32_t bits) {
    constexpr uint32_t kExponent = Narrow::format.infinity(), kSign = Narrow::format.sign();
    return bits & ~choose(bits & kExponent, 0, flush_mask(form) & ~kSign);
}

template <class Narrow, auto kFunction, class... Words>
[[gnu::always_inline]] inline uint32_t on_one(Modifiers form, Words... sources) {
    const float exact =
        saturated(form, kFunction(form, Narrow::to_float(flushed_bits<Narrow>(form, sources))...));
    const uint32_t rectified = bits_of(exact) & ~choose(exact <= 0, rectify_mask(form), 0);
    // Only halves have .ftz. It flushes a result if, rounded with an unlimited exponent, it is
    // below 2^-14.
    const uint32_t lost = choose(std::fabs(exact) < 0x1.ffep-15f, flush_mask(form), 0);
    return Narrow::from_float(as_float(rectified & ~(lost >> 1)));
}

template <class Narrow, auto kFunction, class... Words>
[[gnu::always_inline]] inline uint32_t on_pair(Modifiers form, Words... sources) {
    return on_one<Narrow, kFunction>(form, sources...) |
           on_one<Narrow, kFunction>(form, sources >> 16 ...) << 16;
}

template <class>
using Word = uint32_t;

template <class Narrow, auto kFunction, class... Floats>
Binding bind_narrow(Opcode& op, float (*)(Modifiers, Floats...)) {
    const Type type = op.take_type();
    if (!is_float(type) || format_of(type) != Narrow::format) return {};
    op.take("rn");
    const uint32_t form = take_float_form(op, {"sat", "relu", "NaN"}).word();
    return is_packed(type)
               ? lanewise<on_pair<Narrow, kFunction, Word<Floats>...>>(op, Flow::compute, form)
               : lanewise<on_one<Narrow, kFunction, Word<Floats>...>>(op, Flow::compute, form);
}

template <class Narrow, auto kFunction>
Binding decode_narrow(Opcode& op) {
    return bind_narrow<Narrow, kFunction>(op, kFunction);
}

// Before Hopper, bfloat16 is added and multiplied with fma.
constexpr Row kRows[] = {
    {"add", decode_narrow<Half, add>},
    {"sub", decode_narrow<Half, subtract>},
    {"mul", decode_narrow<Half, multiply>},
    {"fma", decode_narrow<Half, fused>},
    {"fma", decode_narrow<Brain, fused>},
    {"neg", decode_narrow<Half, negate>},
    {"neg", decode_narrow<Brain, negate>},
    {"abs", decode_narrow<Half, absolute>},
    {"abs", decode_narrow<Brain, absolute>},
    {"min", decode_narrow<Half, extreme<false>>},
    {"min", decode_narrow<Brain, extreme<false>>},
    {"max", decode_narrow<Half, extreme<true>>},
    {"max", decode_narrow<Brain, extreme<true>>},
};

}  // namespace

const Family kHalfFamily = kRows;

}  // namespace sim
