// What one warp's access asks of the memory system, from its 32 addresses alone.
#pragma once

#include <array>
#include <cstdint>

#include "lanes.h"

namespace sim::cost {

inline constexpr unsigned kSectorBytes = 32, kLineBytes = 128, kBanks = 32;

// The cache lines that a global access touches, and which bytes of their four sectors.
struct Footprint {
    struct Line {
        uint64_t number;
        std::array<uint32_t, 4> bytes;

        unsigned sectors() const;  // One bit for each.
    };

    Footprint(const PerLane<uint64_t>& addresses, LaneMask lanes, unsigned size);

    const Line* begin() const { return lines.data(); }
    const Line* end() const { return lines.data() + count; }

    std::array<Line, kWarpSize> lines;
    unsigned count = 0;
};

// A wavefront is one turn at shared memory, in which each bank serves one 32-bit word.
struct Wavefronts {
    unsigned needed = 0;
    unsigned ideal = 0;  // Were the same words spread evenly over the banks.
};

Wavefronts wavefronts(const PerLane<uint64_t>& addresses, LaneMask lanes, unsigned size);

// How many turns a global atomic takes at one of its cache lines. It goes a sector at a time,
// and lanes that share an address go one by one.
unsigned atomic_turns(const PerLane<uint64_t>& addresses, LaneMask lanes,
                      const Footprint::Line& line);

// The lowest lane for each distinct address.
LaneMask distinct_lanes(const PerLane<uint64_t>& addresses, LaneMask lanes);

// The largest number of lanes that share an address.
unsigned most_sharing(const PerLane<uint64_t>& addresses, LaneMask lanes);

}  // namespace sim::cost
