// Single and double arithmetic that IEEE 754 defines, with the hardware's NaNs.
#include "isa/float_form.h"
#include "isa/lanewise.h"
#include "isa/table.h"

namespace sim {
namespace {

// An operation is a struct with `of`, for floats and doubles. `nan` lists the sources of the double
// form in the order that Hopper uses: the first of them that is a NaN becomes the result.
struct Add {
    static auto of(auto a, auto b) { return a + b; }
    static double nan(double a, double b) { return first_nan(b, a); }
};
struct Subtract : Add {
    static auto of(auto a, auto b) { return a - b; }
};
struct Multiply : Add {
    static auto of(auto a, auto b) { return a * b; }
};
struct Fused {
    static auto of(auto a, auto b, auto c) { return std::fma(a, b, c); }
    static double nan(double a, double b, double c) { return first_nan(b, c, a); }
};
struct Divide {
    static auto of(auto a, auto b) { return a / b; }
    static double nan(double a, double b) { return first_nan(a, b); }
};
struct Negate {
    static auto of(auto a) { return -a; }
    static double nan(double a) { return first_nan(a); }
};
struct Absolute : Negate {
    static auto of(auto a) { return std::fabs(a); }
};
struct Reciprocal : Negate {
    static auto of(auto a) { return 1 / a; }
};
struct Root : Negate {
    static auto of(auto a) { return std::sqrt(a); }
};

template <class Operation, class... Floats>
float plain(Floats... sources) {
    return canonical(Operation::of(sources...));
}

template <class Operation, class... Floats>
float modified(Modifiers form, Floats... sources) {
    const uint32_t result = bits_of(Operation::of(flushed(form, sources)...));
    // .ftz flushes a result if, rounded with an unlimited exponent, it is below the least normal
    // float.
    const float twice = 2 * Operation::of(double{flushed(form, sources)}...);
    const uint32_t lost = choose(std::fabs(twice) < 0x1p-125f, flush_mask(form), 0);
    return canonical(saturated(form, as_float(result & ~(lost >> 1))));
}

template <class Operation, class... Doubles>
double doubled(Doubles... sources) {
    const double result = Operation::of(sources...);
    return choose_double(result != result, Operation::nan(sources...), result);
}

template <auto kFunction>
Binding rounded(const Opcode& op, FloatForm form) {
    Binding binding = lanewise<kFunction>(op, Flow::compute, form.word());
    if (binding.run && form.rounding != Rounding::nearest) {
        binding.run = [](Warp& warp, const Instruction& instruction) {
            const HostRounding mode(rounding_of({instruction.modifiers}));
            // Through a volatile pointer, so that no arithmetic moves out of the mode's scope.
            const volatile Handler run = decltype(handler_for<kFunction>(kFunction))::run;
            run(warp, instruction);
        };
    }
    return binding;
}

template <class T, size_t>
using Each = T;

template <class Operation, size_t kSources>
Binding decode_arithmetic(Opcode& op) {
    const Type type = op.take_type();
    const FloatForm form = take_float_form(op, {"rounding", "sat"});
    return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) -> Binding {
        if (type == Type::f64 && !form.flushes && !form.saturates)
            return rounded<doubled<Operation, Each<double, kIndex>...>>(op, form);
        if (type != Type::f32) return {};
        if (form.flushes || form.saturates)
            return rounded<modified<Operation, Each<float, kIndex>...>>(op, form);
        return rounded<plain<Operation, Each<float, kIndex>...>>(op, form);
    }(std::make_index_sequence<kSources>{});
}

template <bool kGreater>
float extreme_float(Modifiers form, float a, float b) {
    return canonical(extreme<kGreater>(form, flushed(form, a), flushed(form, b)));
}

template <bool kGreater>
double extreme_double(double a, double b) {
    const double chosen = choose_double((kGreater ? a > b : a < b) | (b != b), a, b);
    const double tied = as_double(kGreater ? bits_of(a) & bits_of(b) : bits_of(a) | bits_of(b));
    return choose_double(chosen != chosen, first_nan(b), choose_double(a == b, tied, chosen));
}

template <bool kGreater>
Binding decode_extreme(Opcode& op) {
    if (op.take("f64")) return lanewise<extreme_double<kGreater>>(op);
    if (!op.take("f32")) return {};
    return lanewise<extreme_float<kGreater>>(op, Flow::compute,
                                             take_float_form(op, {"NaN"}).word());
}

template <class T>
T copy_sign(T sign, T magnitude) {
    return std::copysign(magnitude, sign);
}

Binding decode_copysign(Opcode& op) {
    return for_type<float, double>(op.take_type(),
                                   [&]<class T>(T) { return lanewise<copy_sign<T>>(op); });
}

constexpr Row kRows[] = {
    {"add", decode_arithmetic<Add, 2>},
    {"sub", decode_arithmetic<Subtract, 2>},
    {"mul", decode_arithmetic<Multiply, 2>},
    {"fma", decode_arithmetic<Fused, 3>},
    {"mad", decode_arithmetic<Fused, 3>},
    {"div", decode_arithmetic<Divide, 2>},
    {"neg", decode_arithmetic<Negate, 1>},
    {"abs", decode_arithmetic<Absolute, 1>},
    {"rcp", decode_arithmetic<Reciprocal, 1>},
    {"sqrt", decode_arithmetic<Root, 1>},
    {"min", decode_extreme<false>},
    {"max", decode_extreme<true>},
    {"copysign", decode_copysign},
};

}  // namespace

const Family kFloatFamily = kRows;

}  // namespace sim
