// The state that outlives a launch.
#pragma once

#include <vector>

#include "checks/definedness.h"
#include "checks/races.h"
#include "checks/techniques.h"
#include "checks/undefined_branch.h"
#include "device.h"
#include "memory/address_space.h"
#include "sampling/sampler.h"

namespace sim {

// Thrown to end an operation.
struct Fault {
    Outcome outcome;
    Finding finding;
};

struct Machine {
    AddressSpace memory;
    std::vector<const Instruction*> sites;
    BranchBodies branch_bodies;
    Sampling sampling;

    // Of the present call:
    bool in_call = false;
    CallOptions options;
    CallTotals totals;
    Findings findings;
    Origins origins;
    RaceLog races;
    Techniques techniques;
    SpareBuffers spare_snapshots;
};

}  // namespace sim
