// What the counters add up. judge/sim/cost/counters.py reads these under the same names.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include "device.h"
#include "lanes.h"

namespace sim::cost {

enum class Operation : uint8_t {
    issue,  // Every instruction, whatever it does.
    global_load,
    global_store,
    global_atomic,
    shared_load,
    shared_store,
    shared_atomic,
    local_load,
    local_store,
    constant,
    shuffle,
};

struct Sample {
    unsigned needed = 0, ideal = 0;  // Sectors or wavefronts.
    unsigned size = 0;
    LaneMask lanes = 0;
    std::array<uint64_t, kWarpSize> addresses{};
};

// One kind of operation on one line of source.
struct Tally {
    uint64_t count = 0;  // Executions by a warp.
    uint64_t lanes = 0;
    uint64_t divergent = 0;  // Of `count`: branches that only some of the active lanes took.
    uint64_t barriers = 0;   // Of `count`: barriers of the block.
    uint64_t slots = 0;
    uint64_t arithmetic_slots = 0;  // Of `slots`: floating-point sums and products.
    uint64_t division_slots = 0;    // Of `slots`: integer quotients and remainders.
    uint64_t flops = 0;
    uint64_t tensor_flops = 0;  // Of `flops`.
    uint64_t wavefronts = 0;    // Turns at the L1 cache and shared memory.
    uint64_t ideal_wavefronts = 0;
    uint64_t lines = 0;    // Of the cache, that global accesses touch.
    uint64_t sectors = 0;  // Of constant memory, only those that are new to a launch.
    uint64_t ideal_sectors = 0;
    uint64_t partial_sectors = 0;
    uint64_t l2_lines = 0;
    uint64_t l2_sectors = 0;
    uint64_t dram_sectors = 0;
    uint64_t bus_sectors = 0;  // In the host's page-locked memory, and so not in `dram_sectors`.
    uint64_t queued = 0;       // Atomics that had to wait their turn at one place.
    // Of `queued`. In global memory, those of floats. In shared memory, those at a word that the
    // instruction names every time, for which the warps compete too.
    uint64_t slow_queued = 0;
    // Sectors that a warp read again and found in L1, or wrote again. At index n, it needed about
    // 2^n lines of the cache to keep them that long.
    std::array<uint64_t, 12> rereads{};
    Sample worst;
};

enum Distance : uint8_t { kNear, kL2, kDram, kDistances };

// What a warp does one after another.
struct Path {
    uint64_t slots = 0;
    uint64_t dependent = 0;
    uint64_t barriers = 0;
    std::array<uint64_t, kDistances> waits{};  // One for each batch of loads, by its farthest.

    Path& operator+=(const Path& other) {
        slots += other.slots;
        dependent += other.dependent;
        barriers += other.barriers;
        for (unsigned at = 0; at < kDistances; ++at) waits[at] += other.waits[at];
        return *this;
    }
    // Only for picking a block's slowest warp.
    uint64_t rough_cycles() const {
        return slots + 4 * dependent + 30 * waits[kNear] + 300 * waits[kL2] + 700 * waits[kDram];
    }
};

// All the launches of one kernel with one shape.
struct LaunchTally {
    std::string name;
    Dim3 grid, block;
    uint32_t registers = 0, shared_bytes = 0;
    size_t index = 0;  // Among those of the call.
    int gpu = 0;
    Location defined_at = {};
    uint64_t launches = 0;
    uint64_t blocks = 0;  // That began to run.
    Path path;            // The sum, over blocks, of the slowest warp's.
    Path longest;         // The sum, over launches, of the slowest block's.
    // Rough cycles for which the blocks' warps had a place, and for which they had not yet exited.
    uint64_t warp_cycles_held = 0, warp_cycles_alive = 0;
    std::map<std::tuple<std::string, uint32_t, Operation>, Tally> lines;
};

enum class Transfer : uint8_t {
    fill,
    on_device,
    with_host,
    managed,  // The managed memory that kernels touch. It has no count.
    // Allocations that one call both makes and frees, so that every call pays for them.
    pinned_allocation,
    managed_allocation,
    kinds,
};

struct TransferTally {
    uint64_t count = 0, bytes = 0;
};

// One launch, copy or fill, and its place in the order of the streams.
struct Command {
    uint64_t id = 0;  // Grows in the order in which the host issued them.
    uint64_t stream = 0;
    std::vector<uint64_t> beside;  // Those that ran before it here, but need not on a GPU.
    const char* kind = "";         // kernel, fill, on_device, to_device or to_host.
    uint64_t bytes = 0;
    size_t kernel = 0;                 // Its index among the LaunchTallies.
    std::thread::id host_thread = {};  // That issued it.
};

}  // namespace sim::cost
