// Branches on undefined values.
//
// Such a branch is no error by itself. Everything that its two sides could write becomes undefined,
// and is reported only if it reaches an output or an address. If one side stores to memory, the
// lanes are sent down that side, as the undefined value could have sent them. The stores then mark
// the right bytes. The branch is reported at once only where this cannot work: if it decides a
// loop, a barrier, a warp operation or a call, or if both sides store.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "checks/taint.h"
#include "instruction.h"

namespace sim {

// The code between a branch and the instruction where its two sides meet again.
struct BranchBody {
    uint32_t end_site;
    std::vector<uint32_t> written;    // Slots of registers.
    std::optional<bool> stores_when;  // Whether the branch is taken on the side that stores.
};

// By the site of the branch. Empty for a branch that must be reported.
using BranchBodies = std::map<uint32_t, std::optional<BranchBody>>;

// The lanes that are inside a body.
struct UndefinedBranch {
    const BranchBody* body;
    Taint taint;
};

// For an instruction with no result whose guard is undefined in some of the `active` lanes.
void check_undefined_guard(Warp& warp, const Instruction& instruction, LaneMask active);
// Marks the registers of those `active` lanes that have reached the end of a body.
void finish_undefined_branches(Warp& warp, const Instruction& instruction, LaneMask active);
// The taint of a value that the warp stores now.
Taint with_undefined_branches(const Warp& warp, Taint value);

}  // namespace sim
