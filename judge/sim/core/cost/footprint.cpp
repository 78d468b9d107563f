#include "cost/footprint.h"

#include <algorithm>

namespace sim::cost {
namespace {

LaneMask lanes_at(const PerLane<uint64_t>& addresses, uint64_t address) {
    return lanes_where([&](size_t lane) { return addresses[lane] == address; });
}

}  // namespace

unsigned Footprint::Line::sectors() const {
    return (bytes[0] != 0) | (bytes[1] != 0) << 1 | (bytes[2] != 0) << 2 | (bytes[3] != 0) << 3;
}

Footprint::Footprint(const PerLane<uint64_t>& addresses, LaneMask lanes, unsigned size) {
    const uint32_t run = (uint64_t{1} << size) - 1;
    uint64_t sector = UINT64_MAX, highest = 0;
    uint32_t bytes = 0;
    auto record = [&] {
        const uint64_t number = sector / 4;
        unsigned at = number > highest ? 0 : count;  // Addresses usually rise, and need no search.
        while (at > 0 && lines[at - 1].number != number) --at;
        if (at == 0) lines[(at = ++count) - 1] = {number, {}};
        lines[at - 1].bytes[sector % 4] |= bytes;
        highest = std::max(highest, number);
    };
    for (unsigned lane : LanesOf{lanes}) {
        if (addresses[lane] / kSectorBytes != sector) {
            if (bytes) record();
            sector = addresses[lane] / kSectorBytes;
            bytes = 0;
        }
        bytes |= run << addresses[lane] % kSectorBytes;
    }
    if (bytes) record();
}

Wavefronts wavefronts(const PerLane<uint64_t>& addresses, LaneMask lanes, unsigned size) {
    PerLane<uint64_t> words;
    all_lanes([&](size_t lane) { words[lane] = addresses[lane] / 4; });
    const LaneMask distinct = distinct_lanes(words, lanes);
    // Wide accesses are aligned, so two collide in all of their banks or in none.
    std::array<uint8_t, kBanks> load{};
    for (unsigned lane : LanesOf{distinct}) ++load[words[lane] % kBanks];
    const unsigned total = std::popcount(distinct) * std::max(1u, size / 4);
    // However much the lanes share, a turn delivers at most 8 bytes to each.
    const unsigned ideal = std::max((total + kBanks - 1) / kBanks, size / 8);
    return {std::max<unsigned>(ideal, std::ranges::max(load)), ideal};
}

unsigned atomic_turns(const PerLane<uint64_t>& addresses, LaneMask lanes,
                      const Footprint::Line& line) {
    lanes &= lanes_where([&](size_t lane) { return addresses[lane] / kLineBytes == line.number; });
    return std::max<unsigned>(std::popcount(line.sectors()), most_sharing(addresses, lanes));
}

LaneMask distinct_lanes(const PerLane<uint64_t>& addresses, LaneMask lanes) {
    LaneMask firsts = 0;
    while (lanes) {
        firsts |= kLaneBit[first_lane(lanes)];
        lanes &= ~lanes_at(addresses, addresses[first_lane(lanes)]);
    }
    return firsts;
}

unsigned most_sharing(const PerLane<uint64_t>& addresses, LaneMask lanes) {
    int most = 0;
    while (lanes) {
        const LaneMask same = lanes & lanes_at(addresses, addresses[first_lane(lanes)]);
        most = std::max(most, std::popcount(same));
        lanes &= ~same;
    }
    return most;
}

}  // namespace sim::cost
