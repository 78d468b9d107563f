// A view of everything that a launch does, for the cost model. It costs nothing when absent.
#pragma once

#include "device.h"
#include "instruction.h"
#include "memory/access.h"

namespace sim {

// A warp, named by its block's linear index in the grid and its own index in that block.
struct WarpId {
    uint64_t block;
    unsigned warp;
};

// All calls come from the launching thread, in a repeatable order. Blocks run one after another,
// each warp as far as its next barrier, except that blocks which wait for others interleave.
class Observer {
  public:
    virtual ~Observer() = default;

    virtual void begin_launch(const Launch&) {}
    virtual void end_launch() {}  // Also after a fault, which leaves blocks unended.
    virtual void begin_block(uint64_t) {}
    virtual void end_block(uint64_t) {}

    // `active` lanes have reached the instruction; `enabled` are those that its guard lets
    // through, so for a branch those that take it.
    virtual void issue(WarpId, const Instruction&, LaneMask /*active*/, LaneMask /*enabled*/) {}
    // Follows the issue of its instruction. Plain reads of a kernel's parameters are left out.
    virtual void access(WarpId, const Access&) {}
};

}  // namespace sim
