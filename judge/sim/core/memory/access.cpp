#include "memory/access.h"

#include <algorithm>
#include <cstring>

#include "checks/bounds.h"
#include "exec/grid.h"
#include "memory/fast_access.h"
#include "memory/undo_log.h"
#include "observer.h"

namespace sim {
namespace {

template <size_t kSize>
LaneMask scatter(const Span& span, const std::byte* bytes) {
    LaneMask unchanged = 0;
    for (const unsigned lane : LanesOf{span.lanes}) {
        std::byte* to = span.data + span.offsets[lane];
        unchanged |= LaneMask{std::memcmp(to, bytes + lane * kSize, kSize) == 0} << lane;
        std::memcpy(to, bytes + lane * kSize, kSize);
    }
    return unchanged;
}

// Returns the lanes that changed nothing.
LaneMask scatter(const Span& span, const std::byte* bytes, uint32_t size) {
    static constexpr LaneMask (*kBySize[])(const Span&, const std::byte*) = {
        scatter<1>, scatter<2>, scatter<4>, scatter<8>, scatter<16>, scatter<32>};
    return kBySize[std::countr_zero(size)](span, bytes);
}

void finish_write(Warp& warp, const Access& access, const Span& span, LaneMask unchanged) {
    if (span.region->kind == MemoryKind::constant) fail_constant_write(warp, access, span);
    count_write(warp, *span.region, access.kind, std::popcount(span.lanes) * access.size,
                unchanged != span.lanes);
}

}  // namespace

Access::Access(Warp& warp, const Instruction& instruction, const Operand& address, Space space,
               AccessKind kind, uint32_t size)
    : instruction(instruction),
      space(space),
      kind(kind),
      size(size),
      element_size(size),
      lanes(warp.lanes) {
    const int64_t displacement = address.displacement;
    if (space == Space::shared || space == Space::local) {
        const uint64_t base = space == Space::shared ? kSharedBase : kLocalBase;
        const auto fill = [&](const auto* row) {
            all_lanes([&](size_t lane) {
                addresses[lane] =
                    base + (static_cast<uint32_t>(row[lane]) + static_cast<uint32_t>(displacement));
            });
        };
        address.bits == 64 ? fill(warp.row<uint64_t>(address)) : fill(warp.row<uint32_t>(address));
    } else {
        const uint64_t* row = warp.row<uint64_t>(address);
        all_lanes([&](size_t lane) { addresses[lane] = row[lane] + displacement; });
    }
    if (space == Space::generic) this->space = space_of(addresses[first_lane(lanes)]);
    if (warp.checked && (warp.taint(address).undefined & lanes) &&
        report_use(warp, instruction, address, Use::address)) {
        lanes &= ~warp.taint(address).undefined;
    }
}

Region* region_at(Warp& warp, uint64_t address) {
    switch (space_of(address)) {
        case Space::shared:
            return warp.block.shared_region(window_of(address));
        case Space::local:
            return warp.local_region(window_of(address));
        case Space::parameter:
            return &warp.grid.parameters;
        default:
            return warp.grid.global_region(address);
    }
}

Spans::Spans(Warp& warp, const Access& access) : warp_(warp), access_(access), rest_(access.lanes) {
    if (warp.grid.observer && rest_ && !access.observed)
        warp.grid.observer->access(warp.id(), access);
}

void Spans::advance() {
    const auto& addresses = access_.addresses;
    const unsigned leader = first_lane(rest_);
    region = region_at(warp_, addresses[leader]);
    if (!region || region->size < access_.size) fail_access(warp_, access_, leader);

    const uint64_t start = region->address;
    const uint32_t last = region->size - access_.size;
    const uint32_t misaligned = access_.size - 1, skew = static_cast<uint32_t>(start);
    const auto strays = [&](size_t lane) {
        const uint64_t distance = addresses[lane] - start;
        const uint32_t low = offsets[lane] = static_cast<uint32_t>(distance);
        return static_cast<uint32_t>(distance >> 32) | ((low + skew) & misaligned) |
               (std::max(low, last) ^ last);
    };
    lanes = rest_;
    if (lanes != kAllLanes || any_lane(strays)) {
        lanes &= lanes_where([&](size_t lane) { return strays(lane) == 0; });
        if (!has_lane(lanes, leader)) fail_access(warp_, access_, leader);
        all_lanes([&, inside = lanes, first = offsets[leader]](size_t lane) {
            offsets[lane] = has_lane(inside, lane) ? offsets[lane] : first;
        });
    }
    if (const uint32_t stride = region->lane_stride) {
        all_lanes([&](size_t lane) { offsets[lane] += static_cast<uint32_t>(lane) * stride; });
    }
    data = region->data;
    rest_ &= ~lanes;
    if (region->space != Space::global) return;
    if (access_.kind > AccessKind::write) warp_.grid.require_order();
    if (warp_.grid.undo_log && writes(access_.kind)) warp_.grid.undo_log->save(*this, access_.size);
    if (Footprint* footprint = warp_.grid.footprint)
        footprint->add(*region, writes(access_.kind), lanes, offsets, access_.size);
}

void note_read(Warp& warp, const Access& access, const Span& span) {
    check_races(warp, access, span, 0);
    if (access.kind != AccessKind::read) acquire(warp, access.addresses, span.lanes);
}

void note_write(Warp& warp, const Access& access, const Span& span, LaneMask unchanged) {
    check_races(warp, access, span, unchanged);
    if (access.kind == AccessKind::atomic_update) acquire(warp, access.addresses, span.lanes);
    if (access.kind != AccessKind::write) release(warp, access.addresses, span.lanes);
}

void load(Warp& warp, const Access& access, void* bytes, Taint* taints) {
    const uint32_t element = access.element_size;
    for (uint32_t index = 0; index * element < access.size; ++index) taints[index] = {};
    for (Spans span(warp, access); span.next();) {
        for (const unsigned lane : LanesOf{span.lanes}) {
            std::memcpy(static_cast<std::byte*>(bytes) + lane * access.size,
                        span.data + span.offsets[lane], access.size);
        }
        if (!warp.checked) continue;
        note_read(warp, access, span);
        for (uint32_t index = 0; index * element < access.size; ++index) {
            taints[index].assign(read_taint(warp, access, span, index * element, element),
                                 span.lanes);
        }
    }
}

void store(Warp& warp, const Access& access, const void* bytes, const Taint* taints) {
    const uint32_t element = access.element_size;
    for (Spans span(warp, access); span.next();) {
        const LaneMask unchanged = scatter(span, static_cast<const std::byte*>(bytes), access.size);
        finish_write(warp, access, span, unchanged);
        if (!warp.checked) continue;
        note_write(warp, access, span, unchanged);
        for (uint32_t index = 0; index * element < access.size; ++index) {
            write_taint(warp, access, span, index * element, element, taints[index]);
        }
    }
}

Taint update(Warp& warp, const Access& access, const Update& how, PerLane<uint64_t>& old_values) {
    Taint old_taint;
    old_values.fill(0);
    for (Spans span(warp, access); span.next();) {
        LaneMask unchanged = 0;
        for (const unsigned lane : LanesOf{span.lanes}) {
            std::byte* bytes = span.data + span.offsets[lane];
            const auto change = [&]<class Word>(Word old) {
                std::memcpy(&old, bytes, sizeof old);
                const auto fresh = static_cast<Word>(how.change(how.context, old, lane));
                std::memcpy(bytes, &fresh, sizeof fresh);
                old_values[lane] = old;
                unchanged |= LaneMask{fresh == old} << lane;
            };
            access.size == 4   ? change(uint32_t{})
            : access.size == 8 ? change(uint64_t{})
                               : change(uint16_t{});
        }
        finish_write(warp, access, span, unchanged);
        if (!warp.checked) continue;
        note_write(warp, access, span, unchanged);
        const Taint before = read_taint(warp, access, span, 0, access.size);
        old_taint.assign(before, span.lanes);
        Taint after = how.operands;
        if (!how.overwrites) after = joined(after, before);
        write_taint(warp, access, span, 0, access.size, after);
    }
    return old_taint;
}

}  // namespace sim
