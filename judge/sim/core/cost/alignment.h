// What a compiler can prove about an address's alignment. It widens a load only if it can.
#pragma once

#include <cstdint>
#include <vector>

#include "program.h"

namespace sim::cost {

// For each instruction: how many low bits of its first source are zero, whatever the input is.
// `has_other_ways_in` marks the instructions that a branch leads to or follows.
std::vector<uint8_t> address_zeros(const Program& program, const Function& function,
                                   const std::vector<bool>& has_other_ways_in);

}  // namespace sim::cost
