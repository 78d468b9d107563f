// Integer arithmetic and logic.
#include <algorithm>

#include "isa/integer_operations.h"
#include "isa/lanewise.h"
#include "isa/table.h"

namespace sim {
namespace {

template <class T>
using Wider = std::conditional_t<
    sizeof(T) == 8, std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>,
    std::conditional_t<sizeof(T) == 4, std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>,
                       std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>>>;

template <class T>
T subtract(T a, T b) {
    return a - b;
}
template <class T>
T negate(T a) {
    return -a;
}
template <class T>
T multiply(T a, T b) {
    return a * b;
}
template <class T>
T multiply_add(T a, T b, T c) {
    return a * b + c;
}
template <class T>
Wider<T> multiply_wide(T a, T b) {
    return Wider<T>{a} * b;
}
template <class T>
T multiply_high(T a, T b) {
    return static_cast<T>(multiply_wide(a, b) >> kBitsOf<T>);
}
template <class T>
T absolute(T a) {
    return a < 0 ? static_cast<T>(-to_word(a)) : a;
}
template <class T>
T bit_not(T a) {
    return ~a;
}

template <class T>
Wider<T> multiply_add_wide(T a, T b, Wider<T> c) {
    return to_word(multiply_wide(a, b)) + to_word(c);
}

// The divisor must not be 0 or -1. A quotient of 32-bit integers is exact in double precision once
// it is truncated, and that division vectorises.
template <class T>
T quotient(T a, T b) {
    if constexpr (sizeof(T) == 4) return static_cast<T>(static_cast<double>(a) / b);
    return a / b;
}

// Division by zero gives all ones.
template <class T>
T divide(T a, T b) {
    const bool by_zero = b == 0, negates = std::is_signed_v<T> && b == static_cast<T>(-1);
    const auto word = to_word(quotient<T>(a, b + by_zero + 2 * negates));
    return static_cast<T>(((word ^ -WordOf<T>{negates}) + negates) | -WordOf<T>{by_zero});
}

template <class T>
T remainder(T a, T b) {
    return static_cast<T>((to_word(a) - to_word(divide(a, b)) * to_word(b)) | -WordOf<T>{b == 0});
}

template <class T>
T shift_left(T a, uint32_t count) {
    return count >= kBitsOf<T> ? 0 : static_cast<T>(to_word(a) << count);
}

template <class T>
T shift_right(T a, uint32_t count) {
    if (std::is_signed_v<T>) return a >> std::min(count, kBitsOf<T> - 1);
    return count >= kBitsOf<T> ? 0 : a >> count;
}

uint32_t permute(uint32_t a, uint32_t b, uint32_t selector) {
    const uint64_t bytes = uint64_t{b} << 32 | a;
    uint32_t result = 0;
    for (unsigned index = 0; index < 4; ++index) {
        const uint32_t choice = selector >> 4 * index;
        const auto byte = static_cast<int8_t>(bytes >> 8 * (choice & 7));
        result |= uint32_t{static_cast<uint8_t>(choice & 8 ? byte >> 7 : byte)} << 8 * index;
    }
    return result;
}

template <class T>
T insert_field(T field, T base, uint32_t position, uint32_t length) {
    const T mask = shift_left<T>(shift_left<T>(1, length & 0xFF) - 1, position & 0xFF);
    return (base & ~mask) | (shift_left(field, position & 0xFF) & mask);
}

template <class T>
uint32_t count_ones(T a) {
    return std::popcount(a);
}
template <class T>
uint32_t count_leading_zeros(T a) {
    return std::countl_zero(a);
}

// For operations in which the result's low bits do not depend on the sign or on the high bits.
template <class Bind>
Binding modular(Opcode& opcode, Bind bind) {
    const Type type = opcode.take_type();
    return is_integer(type) ? for_width(type, bind) : Binding{};
}

template <class Bind>
Binding exact(Opcode& opcode, Bind bind) {
    return for_type<int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>(opcode.take_type(),
                                                                             bind);
}

template <class Bind>
Binding widening(Opcode& opcode, Bind bind) {
    return for_type<int16_t, uint16_t, int32_t, uint32_t>(opcode.take_type(), bind);
}

// Most uses of mul.wide turn an index into a byte offset, which needs only a shift.
template <class T>
void scale_index(Warp& warp, const Instruction& instruction) {
    const Values<T> index(warp, instruction.operands[1]);
    const T factor = *warp.row<T>(instruction.operands[2]);
    if (factor <= 0 || !std::has_single_bit(to_word(factor)))
        return instruction.run(warp, instruction);
    const uint64_t shift = std::countr_zero(to_word(factor));
    produce(warp, instruction.result(),
            [=](size_t lane) { return static_cast<uint64_t>(Wider<T>{index[lane]}) << shift; });
}

template <class T>
Binding bind_multiply_wide(const Opcode& op) {
    Binding binding = lanewise<multiply_wide<T>>(op);
    if constexpr (sizeof(T) == 4) {
        if (binding.run && op.instruction.source(1).bank == Bank::constants)
            binding.fast = scale_index<T>;
    }
    return binding;
}

Binding decode_mul(Opcode& op) {
    if (op.take("lo"))
        return modular(op,
                       [&]<class T>(T) { return lanewise<multiply<T>>(op, Flow::conjunction); });
    if (op.take("hi")) return exact(op, [&]<class T>(T) { return lanewise<multiply_high<T>>(op); });
    if (op.take("wide")) return widening(op, [&]<class T>(T) { return bind_multiply_wide<T>(op); });
    return {};
}

Binding decode_mad(Opcode& op) {
    if (op.take("lo"))
        return modular(op, [&]<class T>(T) { return lanewise<multiply_add<T>>(op); });
    if (op.take("wide"))
        return widening(op, [&]<class T>(T) { return lanewise<multiply_add_wide<T>>(op); });
    return {};
}

constexpr Row kRows[] = {
    {"add",
     [](Opcode& op) { return modular(op, [&]<class T>(T) { return lanewise<add<T>>(op); }); }},
    {"sub",
     [](Opcode& op) { return modular(op, [&]<class T>(T) { return lanewise<subtract<T>>(op); }); }},
    {"neg",
     [](Opcode& op) { return modular(op, [&]<class T>(T) { return lanewise<negate<T>>(op); }); }},
    {"mul", decode_mul},
    {"mad", decode_mad},
    {"div",
     [](Opcode& op) { return exact(op, [&]<class T>(T) { return lanewise<divide<T>>(op); }); }},
    {"rem",
     [](Opcode& op) { return exact(op, [&]<class T>(T) { return lanewise<remainder<T>>(op); }); }},
    {"min",
     [](Opcode& op) { return exact(op, [&]<class T>(T) { return lanewise<minimum<T>>(op); }); }},
    {"max",
     [](Opcode& op) { return exact(op, [&]<class T>(T) { return lanewise<maximum<T>>(op); }); }},
    {"abs",
     [](Opcode& op) { return exact(op, [&]<class T>(T) { return lanewise<absolute<T>>(op); }); }},
    {"and",
     [](Opcode& op) {
         return modular(op,
                        [&]<class T>(T) { return lanewise<bit_and<T>>(op, Flow::conjunction); });
     }},
    {"or",
     [](Opcode& op) {
         return modular(op, [&]<class T>(T) { return lanewise<bit_or<T>>(op, Flow::disjunction); });
     }},
    {"xor",
     [](Opcode& op) { return modular(op, [&]<class T>(T) { return lanewise<bit_xor<T>>(op); }); }},
    {"not",
     [](Opcode& op) { return modular(op, [&]<class T>(T) { return lanewise<bit_not<T>>(op); }); }},
    {"shl",
     [](Opcode& op) {
         return modular(op, [&]<class T>(T) { return lanewise<shift_left<T>>(op); });
     }},
    {"shr",
     [](Opcode& op) {
         return exact(op, [&]<class T>(T) { return lanewise<shift_right<T>>(op); });
     }},
    {"bfi",
     [](Opcode& op) {
         return modular(op, [&]<class T>(T) { return lanewise<insert_field<T>>(op, Flow::pack); });
     }},
    {"popc",
     [](Opcode& op) {
         return modular(op, [&]<class T>(T) { return lanewise<count_ones<T>>(op); });
     }},
    {"clz",
     [](Opcode& op) {
         return modular(op, [&]<class T>(T) { return lanewise<count_leading_zeros<T>>(op); });
     }},
    {"prmt",
     [](Opcode& op) { return op.take("b32") ? lanewise<permute>(op, Flow::pack) : Binding{}; }},
};

}  // namespace

const Family kIntegerFamily = kRows;

}  // namespace sim
