// Shows the cost model or the trace everything that a launch does. A launch with no observer is not
// slowed.
#pragma once

#include "device.h"
#include "instruction.h"
#include "memory/access.h"

namespace sim {

class Block;

// Identifies a warp by its block's linear index in the grid, and its index in that block.
struct WarpId {
    uint64_t block;
    unsigned warp;
};

// All calls come from the launching thread, in a repeatable order. Blocks run one after another,
// each warp as far as its next barrier, except that blocks which wait for others interleave.
class Observer {
  public:
    virtual ~Observer() = default;

    virtual bool needs_usual_order() const { return true; }  // See Grid::contrary.

    virtual void begin_launch(const Launch&) {}
    virtual void end_launch() {}  // Also after a fault, when some blocks get no end_block.
    virtual void begin_block(Block&) {}
    virtual void end_block(uint64_t) {}
    virtual void pass_barrier(uint64_t /*block*/, const Instruction&) {}

    // The `active` lanes have reached the instruction. The `enabled` lanes are those that its guard
    // lets through; for a branch, they are the lanes that take it.
    virtual void issue(WarpId, const Instruction&, LaneMask /*active*/, LaneMask /*enabled*/) {}
    // Called after `issue` for the same instruction, except for plain reads of a kernel's
    // parameters.
    virtual void access(WarpId, const Access&) {}
};

}  // namespace sim
