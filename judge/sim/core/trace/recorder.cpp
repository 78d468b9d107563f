#include "trace/recorder.h"

#include <algorithm>

#include "checks/bounds.h"
#include "cost/footprint.h"
#include "exec/grid.h"

namespace sim::trace {
namespace {

constexpr size_t kMostArrays = 256;

std::pair<unsigned, unsigned> sectors(const Access& access, LaneMask lanes) {
    unsigned needed = 0, bytes = 0;
    for (const cost::Footprint::Line& line :
         cost::Footprint(access.addresses, lanes, access.size)) {
        needed += std::popcount(line.sectors());
        for (const uint32_t touched : line.bytes) bytes += std::popcount(touched);
    }
    return {needed, (bytes + cost::kSectorBytes - 1) / cost::kSectorBytes};
}

std::string bytes_at(const Region& region, uint64_t offset, uint64_t size) {
    return {reinterpret_cast<const char*>(region.data) + offset, size};
}

}  // namespace

void Recorder::begin_launch(const Launch& launch) {
    if (++launches_begun_ > bounds_.launches) {
        complete_ = false;
        return;
    }
    launches_.push_back({launch.kernel, launch.grid, launch.block});
}

// After a fault the blocks are gone, and their shared memory with them.
void Recorder::end_launch() {
    stores_.clear();
    running_.clear();
}

void Recorder::begin_block(Block& block) {
    read_stored_values();
    if (launches_begun_ > launches_.size()) return;
    running_[block.index] = {&block};
    if (launches_.back().first_serial != UINT32_MAX) return;
    launches_.back().first_serial = block.grid.first_serial;
    copy_contents(block);
}

void Recorder::end_block(uint64_t block) {
    read_stored_values();
    running_.erase(block);
}

void Recorder::pass_barrier(uint64_t block, const Instruction& barrier) {
    if (!complete_) return;
    Running& running = running_.at(block);
    // Barriers with no access between them, as in a waiting loop, must be bounded too.
    if (++barriers_passed_ > bounds_.accesses) {
        complete_ = false;
        return;
    }
    ++running.phase;
    launches_.back().barriers[block].push_back(*barrier.location);
}

// Copies and fills between launches are no accesses of a kernel, so each launch starts from a copy.
void Recorder::copy_contents(const Block& block) {
    for (const auto& [address, region] : block.grid.machine.memory.live()) {
        if (address == block.grid.workspace) continue;
        const int index = array_of(*region);
        if (index < 0 || content_bytes_ + region->size > bounds_.content_bytes) {
            launches_.back().has_contents = false;
            continue;
        }
        std::string contents = bytes_at(*region, 0, region->size);
        if (contents == arrays_[index].last_contents) continue;
        content_bytes_ += region->size;
        launches_.back().contents[index] = arrays_[index].last_contents = std::move(contents);
    }
}

int Recorder::array_of(const Region& region) {
    const Kernel* kernel = region.space == Space::shared ? launches_.back().kernel : nullptr;
    const auto found = std::ranges::find_if(arrays_, [&](const Array& array) {
        return array.address == region.address && array.size == region.size &&
               array.kernel == kernel;
    });
    if (found != arrays_.end()) return found - arrays_.begin();
    if (arrays_.size() == kMostArrays) return -1;
    const Space space = region.kind == MemoryKind::constant ? Space::constant : region.space;
    arrays_.push_back({region.address, region.size, kernel, space, region.name, region.element_size,
                       region.role != Role::scratch});
    return arrays_.size() - 1;
}

void Recorder::access(WarpId id, const Access& access) {
    read_stored_values();
    const auto running = running_.find(id.block);
    if (running == running_.end()) return;
    if (access.space == Space::local || access.space == Space::parameter) return;
    Warp& warp = *running->second.block->warps[id.warp];
    std::map<uint64_t, std::pair<const Region*, LaneMask>> targets;
    for (const unsigned lane : LanesOf{access.lanes}) {
        const Region* region = meant_region(warp, access.addresses[lane]);
        if (!region || region->space == Space::local || region->space == Space::parameter) continue;
        targets[region->address].first = region;
        targets[region->address].second |= kLaneBit[lane];
    }
    for (const auto& [address, target] : targets) {
        const auto [region, lanes] = target;
        const int index = array_of(*region);
        if (index < 0 || events_.size() == bounds_.accesses) complete_ = false;
        if (index < 0) continue;
        Array& array = arrays_[index];
        if (!array.declared && (!array.element_size || access.element_size < array.element_size))
            array.element_size = access.element_size;
        if (!complete_) continue;
        Event& event = events_.emplace_back(Event{.launch = uint32_t(launches_.size() - 1),
                                                  .warp = id,
                                                  .serial = warp.serial,
                                                  .time = warp.block.clock.now,
                                                  .phase = running->second.phase,
                                                  .instruction = &access.instruction,
                                                  .location = warp.location_of(access.instruction),
                                                  .kind = access.kind,
                                                  .array = uint32_t(index),
                                                  .size = access.size,
                                                  .lanes = lanes,
                                                  .addresses = access.addresses});
        if (region->space == Space::shared) {
            const cost::Wavefronts passes = cost::wavefronts(access.addresses, lanes, access.size);
            event.needed = passes.needed, event.ideal = passes.ideal;
        } else {
            std::tie(event.needed, event.ideal) = sectors(access, lanes);
        }
        if (writes(access.kind)) {
            stores_.emplace_back(events_.size() - 1, region);
        } else {
            read_values(event, *region);
        }
    }
}

void Recorder::read_values(Event& event, const Region& region) const {
    for (const unsigned lane : LanesOf{event.lanes}) {
        const uint64_t offset = event.addresses[lane] - region.address;
        const bool inside = !region.freed && offset < region.size;
        event.values.push_back(
            inside ? bytes_at(region, offset, std::min<uint64_t>(event.size, region.size - offset))
                   : "");
    }
}

void Recorder::read_stored_values() {
    for (const auto& [index, region] : stores_) read_values(events_[index], *region);
    stores_.clear();
}

}  // namespace sim::trace
