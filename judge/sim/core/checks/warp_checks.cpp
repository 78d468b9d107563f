#include "checks/warp_checks.h"

#include "exec/grid.h"
#include "sampling/unknown.h"

namespace sim {

void check_instruction(Warp& warp, const Instruction& instruction, LaneMask active) {
    if (warp.checks.instructions_left-- == 0) return warp.block.stop_checks(warp);
    if (warp.grid.tracks_unknown) require_known_operands(warp, instruction, active);
    if (!warp.checks.branches.empty()) finish_undefined_branches(warp, instruction, active);
    if (instruction.step == Step::plain) propagate(warp, instruction);
    if (!instruction.guarded) return;
    const Taint guard = warp.taint(instruction.guard());
    if (!(guard.undefined & active)) return;
    if (instruction.result_count == 0) check_undefined_guard(warp, instruction, active);
    for (const Operand& result : instruction.results())
        warp.taint(result).assign(guard, guard.undefined & active);
}

}  // namespace sim
