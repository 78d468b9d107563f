// Makes a rare instruction from a function that is called for one running lane at a time. This is
// several times slower than `lanewise`, but one function serves every type and modifier, which
// keeps the core quick to build.
#pragma once

#include <array>
#include <bit>

#include "isa/modifiers.h"
#include "isa/opcode.h"

namespace sim {

// One lane's sources. A predicate is 0 or 1; the bits above a narrow type's width have no meaning.
using Sources = std::array<uint64_t, 6>;

// `flag` goes to the second result, a predicate, if there is one.
struct Results {
    Results(uint64_t value, bool flag = false) : value(value), flag(flag) {}

    uint64_t value;
    bool flag;
};

void run_scalar(Warp& warp, const Instruction& instruction,
                Results (*function)(uint32_t modifiers, const Sources& sources));

// `Results function(Form, const Sources&)` gets `form`, any plain type of four bytes or fewer.
// Empty unless `suits`, which says that the operands have been checked.
template <auto kFunction, class Form>
Binding scalar(bool suits, Form form, Flow flow = Flow::compute) {
    const Handler run = [](Warp& warp, const Instruction& instruction) {
        run_scalar(warp, instruction, [](uint32_t modifiers, const Sources& sources) -> Results {
            return kFunction(form_of<Form>(modifiers), sources);
        });
    };
    return {suits ? run : nullptr, flow, modifiers_of(form)};
}

// Holds any value of any integer type, and the product of two that have 63 bits or fewer.
using Integer = __int128;

inline uint64_t low_bits(unsigned count) { return count < 64 ? (uint64_t{1} << count) - 1 : -1; }

inline Integer extended(uint64_t word, unsigned bits, bool is_signed) {
    word &= low_bits(bits);
    return is_signed && word >> (bits - 1) ? word - (Integer{1} << bits) : word;
}

inline Integer clamped(Integer value, unsigned bits, bool is_signed) {
    const Integer most = low_bits(bits - is_signed), least = is_signed ? -most - 1 : 0;
    return value < least ? least : value > most ? most : value;
}

inline Integer extended(uint64_t word, Type type) {
    return extended(word, bits_of(type), is_signed(type));
}

inline Integer clamped(Integer value, Type type) {
    return clamped(value, bits_of(type), is_signed(type));
}

}  // namespace sim
