#include "checks/undefined_branch.h"

#include "checks/opcodes.h"
#include "exec/frame.h"
#include "exec/grid.h"

namespace sim {
namespace {

// Bits for the two sides of a branch.
constexpr unsigned kNotTaken = 1, kTaken = 2;

// Only the branch of a loop goes backward, so the sides meet when one instruction is left to visit.
std::optional<BranchBody> find_body(const Function& function, bool is_kernel, uint32_t branch) {
    const auto& code = function.code;
    const auto exit = static_cast<uint32_t>(code.size());
    if (code[branch].target <= branch) return std::nullopt;
    std::map<uint32_t, unsigned> to_visit{
        {branch + 1, kNotTaken}};  // With the sides that reach it.
    to_visit[code[branch].target] |= kTaken;
    BranchBody body;
    unsigned storing_sides = 0;
    while (to_visit.size() > 1) {
        const auto [index, sides] = *to_visit.begin();
        to_visit.erase(index);
        const Instruction& instruction = code[index];
        if (instruction.step == Step::plain) {
            if (base_of(instruction) == "cp" || base_of(instruction) == "mbarrier")
                return std::nullopt;
            if (writes_memory(instruction)) storing_sides |= sides;
            for (const Operand& result : instruction.results()) body.written.push_back(result.slot);
        } else if (instruction.step == Step::branch) {
            if (instruction.target <= branch) return std::nullopt;
            if (instruction.target > index) to_visit[instruction.target] |= sides;
        } else if (is_kernel && base_of(instruction) == "ret") {
            to_visit[exit] |= sides;
        } else {
            return std::nullopt;
        }
        if (instruction.step == Step::plain || instruction.guarded) to_visit[index + 1] |= sides;
    }
    if (storing_sides == (kTaken | kNotTaken)) return std::nullopt;
    if (storing_sides) body.stores_when = storing_sides == kTaken;
    body.end_site = code.front().site + to_visit.begin()->first;
    return body;
}

const BranchBody* body_of(Warp& warp, const Instruction& branch) {
    const auto [entry, is_new] = warp.grid.machine.branch_bodies.try_emplace(branch.site);
    if (is_new) {
        const Frame& frame = warp.frame();
        entry->second =
            find_body(frame.function, frame.depth == 0, &branch - frame.function.code.data());
    }
    return entry->second ? &*entry->second : nullptr;
}

}  // namespace

void check_undefined_guard(Warp& warp, const Instruction& instruction, LaneMask active) {
    // CUB, for example, lets the unused lanes of a partial tile compute and branch on garbage.
    if (instruction.has(Trait::library)) return;
    LaneMask enabled = std::exchange(warp.lanes, active);
    const Taint& guard = warp.taint(instruction.guard());
    const uint32_t origin = named_origin(warp, instruction, guard);
    const OriginKind kind = warp.grid.machine.origins.at(origin).kind;
    const bool can_follow = instruction.step == Step::branch && kind != OriginKind::copy_in_flight;
    if (kind == OriginKind::absent_lane) {
        // In a reduction over part of a warp, the lanes whose results are not used compare garbage.
    } else if (const BranchBody* body = can_follow ? body_of(warp, instruction) : nullptr) {
        const LaneMask lanes = guard.undefined & active;
        warp.checks.branches.push_back({body, {lanes, 0, origin}});
        if (body->stores_when) enabled = merge(enabled, *body->stores_when ? kAllLanes : 0, lanes);
    } else {
        report_use(warp, instruction, instruction.guard(), Use::branch);
    }
    warp.lanes = enabled;
}

void finish_undefined_branches(Warp& warp, const Instruction& instruction, LaneMask active) {
    std::erase_if(warp.checks.branches, [&](UndefinedBranch& branch) {
        const LaneMask leaving = branch.taint.undefined & active;
        if (!leaving || instruction.site < branch.body->end_site) return false;
        for (const uint32_t slot : branch.body->written)
            warp.frame().taints[slot].assign(branch.taint, leaving);
        return (branch.taint.undefined &= ~leaving) == 0;
    });
}

Taint with_undefined_branches(const Warp& warp, Taint value) {
    for (const UndefinedBranch& branch : warp.checks.branches)
        value.assign(branch.taint, branch.taint.undefined & warp.lanes);
    return value;
}

}  // namespace sim
