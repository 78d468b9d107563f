#include "memory/address_space.h"

#include <new>

namespace sim {
namespace {

// The gap between allocations is large and is not a power of two, so that a very wrong index does
// not reach another allocation.
constexpr uint64_t kGap = (uint64_t{1} << 30) + 0x9E3'7600;
constexpr uint64_t kHeapGap = 1 << 16;
constexpr uint64_t kAlignment = 512;
constexpr size_t kFreedToRemember = 1024;

uint64_t distance(const Region& region, uint64_t address) {
    if (address < region.address) return region.address - address;
    return address - region.address < region.size ? 0 : address - region.address - region.size + 1;
}

}  // namespace

Region* AddressSpace::allocate(uint64_t size, MemoryKind kind, int gpu) {
    std::unique_ptr<Region> region;
    try {
        region = std::make_unique<Region>(Space::global, size);
    } catch (const std::bad_alloc&) {
        return nullptr;
    }
    region->kind = kind;
    region->gpu = gpu;
    region->wipe();
    region->address = region->host_visible()
                          ? reinterpret_cast<uint64_t>(region->data)
                          : next_address(size, kind == MemoryKind::heap ? kHeapGap : kGap);
    return region->address ? add(std::move(region)) : nullptr;
}

Region* AddressSpace::lend(void* host, uint64_t size, bool is_written, int gpu) {
    if (size > UINT32_MAX) return nullptr;
    auto region = std::make_unique<Region>(host, size);
    region->kind = MemoryKind::device;
    region->gpu = gpu;
    if (is_written) {
        region->states.set_all(kComputed);
    } else {
        region->wipe();
    }
    region->address = next_address(size, kGap);
    return region->address ? add(std::move(region)) : nullptr;
}

Region* AddressSpace::pin(void* host, uint64_t size) {
    const auto address = reinterpret_cast<uint64_t>(host);
    const auto next = live_.lower_bound(address);
    const bool overlaps = holding(address) || (next != live_.end() && next->first < address + size);
    return overlaps || size > UINT32_MAX ? nullptr : add(std::make_unique<Region>(host, size));
}

Region* AddressSpace::add(std::unique_ptr<Region> region) {
    if (region->host_visible()) {
        region->states.set_all(kFromHost);
        host_visible_.push_back(region.get());
    }
    if (region->kind != MemoryKind::pinned) allocated_bytes_[region->gpu] += region->size;
    if (region->kind == MemoryKind::heap) heap_bytes_ += region->size;
    const uint64_t address = region->address;
    return (live_[address] = std::move(region)).get();
}

// An address is reused only after the whole range has been used, so that dangling pointers are
// found.
uint64_t AddressSpace::next_address(uint64_t size, uint64_t gap) {
    for (int laps = 0; laps < 2;) {
        const uint64_t address = (frontier_ + gap) / kAlignment * kAlignment;
        const auto next = live_.lower_bound(frontier_);
        if (address + size + gap > kGlobalEnd) {
            frontier_ = kGlobalBase;
            ++laps;
        } else if (next != live_.end() && next->first < address + size + gap) {
            frontier_ = next->first + next->second->size + 1;
        } else {
            frontier_ = address + size + 1;
            return address;
        }
    }
    return 0;
}

bool AddressSpace::release(uint64_t address) {
    auto entry = live_.extract(address);
    if (!entry) return false;
    Region& region = *entry.mapped();
    if (region.kind != MemoryKind::pinned) allocated_bytes_[region.gpu] -= region.size;
    if (region.kind == MemoryKind::heap) heap_bytes_ -= region.size;
    if (region.host_visible()) {
        // The host may get these addresses from malloc next, so they are not remembered.
        std::erase(host_visible_, &region);
        return true;
    }
    region.retire();
    freed_.push_back(std::move(entry.mapped()));
    if (freed_.size() > kFreedToRemember) freed_.pop_front();
    return true;
}

Region* AddressSpace::nearest(uint64_t address) const {
    if (Region* region = holding(address)) return region;
    if (!is_device_only(address)) return nullptr;
    Region* best = nullptr;
    uint64_t best_distance = kGap / 2;
    const auto consider = [&](Region& region) {
        if (distance(region, address) >= best_distance) return;
        best = &region;
        best_distance = distance(region, address);
    };
    for (const auto& [start, region] : live_) consider(*region);
    for (const auto& region : freed_) consider(*region);
    return best;
}

}  // namespace sim
