// The checks that run before each instruction of a checked warp, and their state.
#pragma once

#include <vector>

#include "checks/undefined_branch.h"

namespace sim {

// As a number of instructions or pages to check.
inline constexpr uint64_t kUnlimited = UINT64_MAX;

struct WarpChecks {
    uint64_t instructions_left = 0;  // When it reaches 0, the warp runs on without checks.
    uint64_t pages_left = 0;         // That it may add to the race records of global memory.
    std::vector<UndefinedBranch> branches;
};

// `active` lanes have reached the instruction, and `warp.lanes` are those that its guard lets
// through. For a branch on an undefined value, this may change `warp.lanes`.
void check_instruction(Warp& warp, const Instruction& instruction, LaneMask active);

}  // namespace sim
