// The state that outlives a launch.
#pragma once

#include <map>
#include <vector>

#include "checks/definedness.h"
#include "checks/races.h"
#include "checks/techniques.h"
#include "checks/undefined_branch.h"
#include "device.h"
#include "memory/address_space.h"
#include "memory/texture.h"
#include "sampling/sampler.h"

namespace sim {

class Children;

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
    std::map<uint64_t, Texture> textures;  // By handle.
    uint64_t textures_made = 0;
    std::map<const char*, uint64_t> strings;  // The runtime's own, and their copies for kernels.
    Progress progress;
    Children* children = nullptr;  // Of the launch in progress.

    // Of the present call:
    bool in_call = false;
    bool drops_output = false;
    CallOptions options;
    CallTotals totals;
    Findings findings;
    Origins origins;
    RaceLog races;
    Techniques techniques;
    SpareBuffers spare_snapshots;
};

}  // namespace sim
