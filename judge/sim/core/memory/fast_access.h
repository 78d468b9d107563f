// Finding the bytes of a warp's access in a fast run; see Instruction::fast.
//
// This covers the usual access: all lanes are aligned and inside one region of global or shared
// memory. For any other access the handler falls back to access.h, which also reports the faults.
// In these templates `Address` is uint32_t for shared memory and uint64_t for global memory.
#pragma once

#include <cstring>

#include "exec/grid.h"
#include "isa/memory_form.h"
#include "memory/footprint.h"

namespace sim {

template <class Address>
inline constexpr bool kIsGlobal = sizeof(Address) == 8;

inline bool is_shared_address(const Instruction& instruction, MemoryForm form) {
    return form.space == Space::shared && instruction.source(0).bits != 64;
}
inline bool is_global_address(MemoryForm form) {
    return form.space == Space::generic || form.space == Space::global ||
           form.space == Space::constant;
}

template <class Address>
View& view_at(Warp& warp, Address address, bool writing) {
    if constexpr (kIsGlobal<Address>) {
        return warp.grid.views.at(address, writing);
    } else {
        return warp.block.views.at(address, writing);
    }
}

// Patterns are looked for in groups of eight lanes, so that narrow blocks such as 16 x 16 have
// them too.
inline constexpr unsigned kGroupLanes = 8, kGroups = kWarpSize / kGroupLanes;

// An access in which, within each group, each lane is a fixed step after the lane before it.
template <class Address>
class Groups {
  public:
    [[gnu::always_inline]] Groups(Warp& warp, const Operand& address, bool writing)
        : row_(warp.row<Address>(address)),
          view(view_at<Address>(warp, row_[0] + address.displacement, writing)),
          origin_(static_cast<Address>(view.address) - address.displacement) {}

    // Whether the step can be zero. This tells which pattern to try.
    bool starts_repeated() const { return row_[0] == row_[1]; }

    // Whether the step is kStep, and all 32 lanes may touch kSize bytes. If so, sets `offsets`.
    template <uint32_t kStep, uint32_t kSize>
    [[gnu::always_inline]] bool match() {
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
                differences |= (addresses - lanes[0]) ^ (steps + lane * kStep);
            }
            const Address offset = offsets[group] = lanes[0] - origin_;
            furthest = std::max(furthest, offset);
            low_bits |= offset;
        }
        constexpr uint64_t kGroupBytes = (kGroupLanes - 1) * kStep + kSize;
        return is_zero((WideVector)differences) && low_bits % kSize == 0 && furthest < view.size &&
               furthest + kGroupBytes <= view.size;
    }

  private:
    typedef Address Vector [[gnu::vector_size(32)]];
    typedef long long WideVector [[gnu::vector_size(32)]];

    [[gnu::always_inline]] static bool is_zero(const WideVector& words) {
#ifdef __AVX__
        return __builtin_ia32_ptestz256(words, words);
#else
        return !(words[0] | words[1] | words[2] | words[3]);
#endif
    }

    const Address* row_;

  public:
    View& view;
    Address offsets[kGroups];  // Of each group's first lane.

  private:
    Address origin_;  // The value of the address register that means offset 0.
};

// For an access with no pattern. Returns its region and each lane's offset, or null to fall back.
// The lanes that are not running repeat another lane's offset, so it is safe to read there too.
template <class Address>
Region* locate_lanes(Warp& warp, const Operand& address, bool writing, uint32_t size,
                     PerLane<uint32_t>& offsets);

// The same for a load or a store. It also enters the footprint, and gives the region a view.
template <class Address>
Region* begin_access(Warp& warp, const Operand& address, bool writing, uint32_t size,
                     PerLane<uint32_t>& offsets);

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
