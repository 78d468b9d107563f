// Finding the bytes of a warp's access when only bounds are checked and no observer is present.
//
// This covers the usual access: all lanes are aligned and inside one region of global or shared
// memory. For any other access the handler falls back to access.h, which also reports the faults.
#pragma once

#include <cstring>

#include "exec/grid.h"
#include "isa/memory_form.h"
#include "memory/footprint.h"

namespace sim {

// Whether the instruction's address is one of the two kinds that Locator handles.
inline bool is_shared_address(const Instruction& instruction, MemoryForm form) {
    return form.space == Space::shared && instruction.source(0).bits != 64;
}
inline bool is_global_address(MemoryForm form) {
    return form.space == Space::generic || form.space == Space::global ||
           form.space == Space::constant;
}

// Patterns are looked for in groups of eight lanes, so that narrow blocks such as 16 x 16 have
// them too.
inline constexpr unsigned kGroupLanes = 8, kGroups = kWarpSize / kGroupLanes;
using GroupOffsets = std::array<uint32_t, kGroups>;

// `Address` is uint32_t for shared memory and uint64_t for global memory.
template <class Address>
class Locator {
  public:
    static constexpr bool kGlobal = sizeof(Address) == 8;

    [[gnu::always_inline]] Locator(Warp& warp, const Instruction& instruction)
        : row_(warp.row<Address>(instruction.source(0))) {
        const auto displacement = static_cast<Address>(instruction.source(0).displacement);
        const Address leader = row_[first_lane(warp.lanes)] + displacement;
        if constexpr (kGlobal) {
            region = leader >= kGlobalBase ? warp.grid.global_region(leader) : nullptr;
        } else {
            region = warp.block.shared_region(window_of(leader));
        }
        if (region) origin_ = static_cast<Address>(region->address) - displacement;
    }

    // Whether the first two lanes have the same address. This tells which pattern to try.
    bool starts_repeated() const { return row_[0] == row_[1]; }

    // Whether, within each group, each lane is kStep bytes after the one before it, and all 32
    // lanes may touch kSize bytes. If so, gives the offset of each group's first lane.
    template <uint32_t kStep, uint32_t kSize>
    [[gnu::always_inline]] bool find_groups(GroupOffsets& offsets) const {
        constexpr unsigned kPerVector = sizeof(Vector) / sizeof(Address);
        Vector steps, differences{};
        for (unsigned lane = 0; lane < kPerVector; ++lane) steps[lane] = lane * kStep;
        Address furthest = 0, low_bits = 0;
#pragma GCC unroll 4
        for (unsigned group = 0; group < kGroups; ++group) {
            const Address* lanes = row_ + group * kGroupLanes;
#pragma GCC unroll 2
            for (unsigned lane = 0; lane < kGroupLanes; lane += kPerVector) {
                Vector addresses;
                std::memcpy(&addresses, lanes + lane, sizeof addresses);
                differences |= addresses ^ (steps + lane * kStep + lanes[0]);
            }
            const Address offset = lanes[0] - origin_;
            offsets[group] = static_cast<uint32_t>(offset);
            furthest = std::max(furthest, offset);
            low_bits |= offset + static_cast<Address>(kGlobal ? region->address : 0);
        }
        constexpr uint64_t kGroupBytes = (kGroupLanes - 1) * kStep + kSize;
        const auto words = (WideVector)differences;
        return !(words[0] | words[1] | words[2] | words[3] | (low_bits & (kSize - 1))) &&
               furthest < region->size && furthest + kGroupBytes <= region->size;
    }

    // Whether each of `lanes` may touch `size` bytes. If so, gives every lane's offset. The other
    // lanes repeat one of those offsets, so it is safe to read there too.
    [[gnu::always_inline]] bool find_lanes(LaneMask lanes, uint32_t size,
                                           PerLane<uint32_t>& offsets) const {
        if (region->size < size) return false;
        const uint32_t last = region->size - size, skew = region->address;
        const auto is_bad = [&, row = row_, origin = origin_](size_t lane) {
            const Address distance = row[lane] - origin;
            const uint32_t low = offsets[lane] = static_cast<uint32_t>(distance);
            return static_cast<uint32_t>(uint64_t{distance} >> 32) | ((low + skew) & (size - 1)) |
                   (std::max(low, last) ^ last);
        };
        if (lanes == kAllLanes) return !any_lane(is_bad);
        if (any_lane([&](size_t lane) { return is_bad(lane) & -uint32_t{has_lane(lanes, lane)}; }))
            return false;
        const uint32_t first = static_cast<uint32_t>(row_[first_lane(lanes)] - origin_);
        all_lanes([&](size_t lane) {
            offsets[lane] = first ^ ((first ^ offsets[lane]) & -uint32_t{has_lane(lanes, lane)});
        });
        return true;
    }

    Region* region;  // The region of the first running lane, or null.

  private:
    typedef Address Vector [[gnu::vector_size(32)]];
    typedef uint64_t WideVector [[gnu::vector_size(32)]];

    const Address* row_;
    Address origin_ = 0;  // The value of the address register that means offset 0.
};

// For an access with no pattern: the region and each lane's offset, or null to fall back.
template <class Address>
[[gnu::noinline]] Region* locate_lanes(Warp& warp, const Instruction& instruction, bool writing,
                                       uint32_t size, PerLane<uint32_t>& offsets) {
    const Locator<Address> locator(warp, instruction);
    if (!locator.region || !locator.find_lanes(warp.lanes, size, offsets)) return nullptr;
    return writing && locator.region->kind == MemoryKind::constant ? nullptr : locator.region;
}

// Updates what the grid knows about memory after a store or an atomic of `bytes` in all.
inline void count_write(Warp& warp, Region& region, AccessKind kind, uint32_t bytes, bool changed) {
    Grid& grid = warp.grid;
    grid.changes += changed;
    if (kind != AccessKind::write) grid.signals += changed;
    if (region.space != Space::global || grid.footprint) return;
    if (region.host_visible()) grid.counts.host_read_bytes += bytes;
    region.written = true;
    // Without the checks we do not know which bytes are defined, so all of them count as defined.
    if (!warp.checked) region.states.set_all(kComputed);
}

}  // namespace sim
