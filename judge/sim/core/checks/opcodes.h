// What an instruction's opcode says about it.
#pragma once

#include "instruction.h"

namespace sim {

inline std::string_view base_of(const Instruction& instruction) {
    return instruction.opcode.substr(0, instruction.opcode.find('.'));
}

inline bool mentions(const Instruction& instruction, std::string_view part) {
    return instruction.opcode.find(part) != std::string_view::npos;
}

// Whether it stores a register's value at the address in its first source.
inline bool writes_memory(const Instruction& instruction) {
    const std::string_view base = base_of(instruction);
    return base == "st" || base == "atom" || base == "red" ||
           instruction.opcode.starts_with("wmma.store");
}

// Whether its address can only be in shared memory, local memory or a parameter list.
inline bool stays_in_block(const Instruction& instruction) {
    return mentions(instruction, ".shared") || mentions(instruction, ".local") ||
           mentions(instruction, ".param") || mentions(instruction, ".frame");
}

}  // namespace sim
