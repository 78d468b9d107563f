// Makes an instruction from a function of one lane's values:
//
//     float fused(float a, float b, float c) { return std::fma(a, b, c); }
//     Binding decode_fma(Opcode& opcode) { ...; return lanewise<fused>(opcode); }
//
// Its parameters and result may be `bool` (a predicate) or any plain type of 1, 2, 4 or 8 bytes. A
// first parameter of type Modifiers gets the word that the decoder passed. The function is run for
// all 32 lanes, so that it vectorises, and it must be safe to call with any values. Undefined
// values are tracked automatically; pass a Flow if `compute` does not fit.
#pragma once

#include <bit>
#include <tuple>
#include <utility>

#include "exec/warp.h"
#include "isa/opcode.h"

namespace sim {

struct Modifiers {
    uint32_t bits;
};

template <size_t kBytes>
using UnsignedOf = std::tuple_element_t<std::countr_zero(kBytes),
                                        std::tuple<uint8_t, uint16_t, uint32_t, uint64_t>>;

template <class T>
inline constexpr unsigned kBitsOf = std::is_same_v<T, bool> ? 1 : 8 * sizeof(T);

template <class T>
[[gnu::always_inline]] inline T from_word(WordOf<T> word) {
    return std::bit_cast<T>(static_cast<UnsignedOf<sizeof(T)>>(word));
}

// Signed integers are extended, as PTX does for a register that is wider than the type.
template <class T>
[[gnu::always_inline]] inline WordOf<T> to_word(T value) {
    if constexpr (std::is_integral_v<T>) {
        return static_cast<WordOf<T>>(value);
    } else {
        return std::bit_cast<UnsignedOf<sizeof(T)>>(value);
    }
}

// A source operand's value in each lane.
template <class T>
struct Values {
    Values(const Warp& warp, const Operand& operand) : row(warp.row<T>(operand)) {}
    [[gnu::always_inline]] T operator[](size_t lane) const { return from_word<T>(row[lane]); }

    const WordOf<T>* row;
};

template <>
struct Values<bool> {
    Values(const Warp& warp, const Operand& operand) : mask(warp.predicate(operand)) {}
    [[gnu::always_inline]] bool operator[](size_t lane) const { return has_lane(mask, lane); }

    LaneMask mask;
};

// Sets the result to `value(lane)` in the running lanes. `value` may read the result's own
// register in that lane, but in no other.
template <class Value>
[[gnu::always_inline]] inline void produce(Warp& warp, const Operand& result, Value value) {
    using T = decltype(value(0));
    if constexpr (std::is_same_v<T, bool>) {
        warp.write_predicate(result, lanes_where(value));
    } else {
        const bool whole = warp.lanes == kAllLanes;
        WordOf<T>* out = whole ? warp.result_row<T>(result) : warp.spare<WordOf<T>>();
        all_lanes([&](size_t lane) { out[lane] = to_word(value(lane)); });
        if (!whole) warp.write_spare<WordOf<T>>(result);
    }
}

template <auto kFunction, bool kModified, class Result, class... Sources>
struct LanewiseHandler {
    [[gnu::flatten]] static void run(Warp& warp, const Instruction& instruction) {
        [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
            apply(warp, instruction, Values<Sources>(warp, instruction.operands[1 + kIndex])...);
        }(std::index_sequence_for<Sources...>{});
    }

    [[gnu::always_inline]] static void apply(Warp& warp, const Instruction& instruction,
                                             const Values<Sources>... values) {
        const Modifiers modifiers{instruction.modifiers};
        produce(warp, instruction.result(), [=](size_t lane) -> Result {
            if constexpr (kModified) {
                return kFunction(modifiers, values[lane]...);
            } else {
                return kFunction(values[lane]...);
            }
        });
    }

    static Handler checked(const Opcode& opcode) {
        return opcode.has_operands({kBitsOf<Result>}, {kBitsOf<Sources>...}) ? run : nullptr;
    }
};

template <auto kFunction, class Result, class... Sources>
LanewiseHandler<kFunction, false, Result, Sources...> handler_for(Result (*)(Sources...));
template <auto kFunction, class Result, class... Sources>
LanewiseHandler<kFunction, true, Result, Sources...> handler_for(Result (*)(Modifiers, Sources...));

// Empty if the instruction's operands do not suit the function.
template <auto kFunction>
Binding lanewise(const Opcode& opcode, Flow flow = Flow::compute, uint32_t modifiers = 0) {
    return {decltype(handler_for<kFunction>(kFunction))::checked(opcode), flow, modifiers};
}

template <class T>
bool is_type(Type type) {
    if constexpr (std::is_floating_point_v<T>) {
        return type == (sizeof(T) == 4 ? Type::f32 : Type::f64);
    } else {
        return is_integer(type) && bits_of(type) == kBitsOf<T> &&
               is_signed(type) == std::is_signed_v<T>;
    }
}

// Calls `bind(T{})` for the one of `Types` that `type` names. Bit types count as unsigned.
template <class... Types, class Bind>
Binding for_type(Type type, Bind bind) {
    Binding binding;
    (void)((is_type<Types>(type) && (binding = bind(Types{}), true)) || ...);
    return binding;
}

// The same for instructions that treat all types of one width alike: T is a register's word.
template <class Bind>
Binding for_width(Type type, Bind bind) {
    if (bits_of(type) < 8) return {};
    return bits_of(type) == 64 ? bind(uint64_t{}) : bind(uint32_t{});
}

}  // namespace sim
