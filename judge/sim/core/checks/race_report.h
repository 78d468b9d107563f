// Turning a pair of unordered accesses into a finding.
#pragma once

#include "checks/race_shadow.h"
#include "findings.h"

namespace sim {

struct Machine;

// A race of a lane with an earlier thread, or with an earlier copy. `only_by_scope` says that both
// accesses are atomic, but one of them only within its block.
void report_race(Warp& warp, const Access& access, const Span& span, unsigned lane,
                 const Touch& earlier, FindingKind kind, bool only_by_scope);
void report_race(Warp& warp, const Access& access, const Span& span, unsigned lane,
                 const Transfer& earlier);

// A race of a copy with an earlier thread's access at `offset`, or with an earlier copy.
void report_race(Machine& machine, const Region& region, const Transfer& transfer,
                 const Touch& earlier, uint64_t offset);
void report_race(Machine& machine, const Region& region, const Transfer& transfer,
                 const Transfer& earlier);

}  // namespace sim
