#include "memory/fast_access.h"

#include <algorithm>

namespace sim {
namespace {

// Groups::match tests the alignment of offsets, so a view's address must suit every access.
constexpr uint64_t kViewAlignment = 32;

}  // namespace

template <class Address>
Region* locate_lanes(Warp& warp, const Operand& address, bool writing, uint32_t size,
                     PerLane<uint32_t>& offsets) {
    const LaneMask lanes = warp.lanes;
    const Address* const row = warp.row<Address>(address);
    const Address leader = row[first_lane(lanes)] + address.displacement;
    Region* region = nullptr;
    if (!kIsGlobal<Address>) {
        region = warp.block.shared_region(window_of(leader));
    } else if (leader >= kGlobalBase) {
        region = warp.grid.global_region(leader);
    }
    if (!region || region->size < size || (writing && region->kind == MemoryKind::constant))
        return nullptr;

    const auto start = static_cast<Address>(region->address);
    const Address origin = start - address.displacement;
    const uint32_t last = region->size - size, skew = static_cast<uint32_t>(start);
    const auto is_bad = [&](size_t lane) {
        const uint32_t offset = offsets[lane] =
            static_cast<uint32_t>(row[lane]) - static_cast<uint32_t>(origin);
        return ((offset + skew) & (size - 1)) | (std::max(offset, last) - last);
    };
    if (lanes == kAllLanes) {
        Address all_bits = 0;
        for (unsigned lane = 0; lane < kWarpSize; ++lane) all_bits |= row[lane] - origin;
        return uint64_t{all_bits} >> 32 || any_lane(is_bad) ? nullptr : region;
    }
    const auto first = static_cast<uint32_t>(leader - start);
    const bool bad = any_lane([&](size_t lane) {
        const uint32_t running = -uint32_t{has_lane(lanes, lane)},
                       fault =
                           is_bad(lane) | static_cast<uint32_t>(uint64_t{row[lane] - origin} >> 32);
        offsets[lane] = first ^ ((first ^ offsets[lane]) & running);
        return fault & running;
    });
    return bad ? nullptr : region;
}

template <class Address>
Region* begin_access(Warp& warp, const Operand& address, bool writing, uint32_t size,
                     PerLane<uint32_t>& offsets) {
    Region* const region = locate_lanes<Address>(warp, address, writing, size, offsets);
    if (!region) return nullptr;
    Footprint* const footprint = kIsGlobal<Address> ? warp.grid.footprint : nullptr;
    uint32_t* const bits =
        footprint ? footprint->add(*region, writing, warp.lanes, offsets, size) : nullptr;
    const auto start = static_cast<Address>(region->address);
    if (start % kViewAlignment == 0) {
        const Address first = warp.row<Address>(address)[first_lane(warp.lanes)];
        view_at<Address>(warp, first + address.displacement, writing) = {
            start, region->size, region->data, region, bits};
    }
    return region;
}

template Region* locate_lanes<uint32_t>(Warp&, const Operand&, bool, uint32_t, PerLane<uint32_t>&);
template Region* locate_lanes<uint64_t>(Warp&, const Operand&, bool, uint32_t, PerLane<uint32_t>&);
template Region* begin_access<uint32_t>(Warp&, const Operand&, bool, uint32_t, PerLane<uint32_t>&);
template Region* begin_access<uint64_t>(Warp&, const Operand&, bool, uint32_t, PerLane<uint32_t>&);

}  // namespace sim
