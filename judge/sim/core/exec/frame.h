// A warp's registers and local memory for one function at one depth of calls.
#pragma once

#include <memory>

#include "exec/warp.h"
#include "memory/region.h"
#include "program.h"

namespace sim {

struct Frame {
    // Frame `number` of a warp takes two windows of local addresses.
    Frame(const Function& function, unsigned depth, unsigned number);

    struct Caller {
        const Instruction* call = nullptr;
        Frame* frame = nullptr;

        bool operator==(const Caller&) const = default;
    };

    const Function& function;
    const unsigned depth;
    std::unique_ptr<PerLane<uint32_t>[]> rows;
    std::unique_ptr<Taint[]> taints;
    Region locals;
    Region call_area;  // Parameters and results: of this function, and of its calls.
    std::array<Caller, kWarpSize> callers;
};

}  // namespace sim
