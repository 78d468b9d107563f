// The special-function unit. Hardware interpolates in tables. Here each result is the exact value,
// rounded. The PTX manual bounds how far a GPU's result can be from that.
#include <numbers>

#include "isa/float_form.h"
#include "isa/lanewise.h"
#include "isa/scalar.h"
#include "isa/table.h"

namespace sim {
namespace {

float reciprocal(float a) { return 1 / a; }
float root(float a) { return std::sqrt(a); }
float reciprocal_root(float a) { return 1 / std::sqrt(double{a}); }
float sine(float a) { return std::sin(double{a}); }
float cosine(float a) { return std::cos(double{a}); }
float hyperbolic_tangent(float a) { return std::tanh(double{a}); }

constexpr double kFactorials[] = {1, 1, 2, 6, 24, 120, 720, 5040, 40320, 362880};

// Every exp and log is computed with these two, so they are written as series that vectorise.
[[gnu::always_inline]] inline float power_of_two(float a) {
    const float limit = std::copysign(200.0f, a);
    const double x = as_float(choose(std::fabs(a) > 200, bits_of(limit), bits_of(a)));
    // Adding this leaves x rounded to an integer, plus the exponent's bias, in the low bits.
    constexpr double kShift = 0x1.8p52 + kDouble.bias();
    const double shifted = x + kShift, rest = (x - (shifted - kShift)) * std::numbers::ln2;
    double sum = 1 / kFactorials[9];
#pragma GCC unroll 9
    for (int n = 8; n >= 0; --n) sum = std::fma(sum, rest, 1 / kFactorials[n]);
    return sum * as_double(bits_of(shifted) << kDouble.fraction_bits);
}

[[gnu::always_inline]] inline float logarithm(float a) {
    // a = m * 2^exponent with m near 1, and ln m = 2 atanh((m - 1) / (m + 1)).
    const uint64_t bits = bits_of(double{a});
    const int32_t exponent = int32_t((bits - bits_of(std::numbers::sqrt2 / 2)) >> 32) >> 20;
    const double m = as_double(bits - (uint64_t(exponent) << 52)), t = (m - 1) / (m + 1);
    double sum = 0;
#pragma GCC unroll 7
    for (int n = 13; n > 0; n -= 2) sum = 1.0 / n + sum * (t * t);
    const float result = exponent + 2 * std::numbers::log2e * t * sum;
    const uint32_t special = choose(a == 0, bits_of(-INFINITY), choose(a < 0, -1, bits_of(a)));
    return as_float(choose((a > 0) & (a < INFINITY), bits_of(result), special));
}

float quotient(float a, float b) { return a / b; }

// div.approx multiplies by the reciprocal, which underflows to zero for the largest divisors.
float quick_quotient(float a, float b) {
    const float vanished = a * std::copysign(0.0f, b);
    return as_float(choose(std::fabs(b) > 0x1p126f, bits_of(vanished), bits_of(a / b)));
}

template <auto kFunction, class... Floats>
[[gnu::always_inline]] inline float flushing(Modifiers form, Floats... sources) {
    return canonical(flushed(form, kFunction(flushed(form, sources)...)));
}

template <auto kFunction, class... Floats>
Binding bind_single(Opcode& op, float (*)(Floats...)) {
    return lanewise<flushing<kFunction, Floats...>>(op, Flow::compute,
                                                    take_float_form(op, {}).word());
}

template <auto kFunction>
Binding decode_single(Opcode& op) {
    return op.take("approx") && op.take("f32") ? bind_single<kFunction>(op, kFunction) : Binding{};
}

Binding decode_full_division(Opcode& op) {
    return op.take("full") && op.take("f32") ? bind_single<quotient>(op, quotient) : Binding{};
}

template <auto kFunction>
uint64_t on_halves(Type, const Sources& in) {
    const auto on = [](uint32_t bits) { return Half::from_float(kFunction(Half::to_float(bits))); };
    return on(in[0]) | on(in[0] >> 16) << 16;
}

template <auto kFunction>
Binding decode_half(Opcode& op) {
    const bool suits = op.take("approx") && op.take_one_of({"f16", "f16x2"}) >= 0;
    return scalar<on_halves<kFunction>>(suits && op.has_operands({32}, {32}), Type::f16x2);
}

// The first approximations for double division and square root read and write only the upper word.
uint64_t seed(bool of_root, const Sources& in) {
    constexpr uint64_t kUpper = 0xFFFFFFFF00000000;
    const double a = as_double(kDouble.flush(in[0] & kUpper));
    const double result = 1 / (of_root ? std::sqrt(a) : a);
    const uint64_t nearest = bits_of(result) + (uint64_t{1} << 31);
    return (result != result ? kDouble.nan() : kDouble.flush(nearest)) & kUpper;
}

uint64_t reciprocal_root_double(bool, const Sources& in) {
    const double a = as_double(in[0]);
    return bits_of(a >= 0 ? 1 / std::sqrt(a) : first_nan(a));
}

Binding decode_double(Opcode& op) {
    const bool suits = op.take("approx") && op.take("f64") && op.has_operands({64}, {64});
    const bool of_root = op.base() == "rsqrt";
    return op.take("ftz") ? scalar<seed>(suits, of_root)
                          : scalar<reciprocal_root_double>(suits && of_root, true);
}

constexpr Row kRows[] = {
    {"rcp", decode_single<reciprocal>},
    {"rcp", decode_double},
    {"sqrt", decode_single<root>},
    {"rsqrt", decode_single<reciprocal_root>},
    {"rsqrt", decode_double},
    {"div", decode_single<quick_quotient>},
    {"div", decode_full_division},
    {"ex2", decode_single<power_of_two>},
    {"ex2", decode_half<power_of_two>},
    {"lg2", decode_single<logarithm>},
    {"sin", decode_single<sine>},
    {"cos", decode_single<cosine>},
    {"tanh", decode_single<hyperbolic_tangent>},
    {"tanh", decode_half<hyperbolic_tangent>},
};

}  // namespace

const Family kApproximateFamily = kRows;

}  // namespace sim
