// Global memory: every allocation, by address.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "memory/region.h"

namespace sim {

class AddressSpace {
  public:
    using Regions = std::map<uint64_t, std::unique_ptr<Region>>;

    Region* allocate(uint64_t size, MemoryKind kind, int gpu);  // Null when memory runs out.
    Region* lend(void* host, uint64_t size, bool is_written, int gpu);
    Region* pin(void* host, uint64_t size);  // Null if it overlaps another.
    bool release(uint64_t address);

    // The live region that holds the address, or null.
    Region* holding(uint64_t address) const {
        auto after = live_.upper_bound(address);
        if (after == live_.begin()) return nullptr;
        Region* region = (--after)->second.get();
        return address - region->address < region->size ? region : nullptr;
    }
    // The region, live or recently freed, that the address was probably meant for; or null.
    Region* nearest(uint64_t address) const;

    const Regions& live() const { return live_; }
    const std::vector<Region*>& host_visible() const { return host_visible_; }
    uint64_t allocated_bytes(int gpu) const { return allocated_bytes_[gpu]; }
    uint64_t heap_bytes() const { return heap_bytes_; }
    bool is_reachable(const Region& region, int from_gpu) const {
        return region.gpu == from_gpu || region.host_visible() || peer_access[from_gpu][region.gpu];
    }

    bool peer_access[kMostGpus][kMostGpus] = {};  // From the first to the second.

  private:
    uint64_t next_address(uint64_t size, uint64_t gap);
    Region* add(std::unique_ptr<Region> region);

    Regions live_;
    std::vector<Region*> host_visible_;
    std::deque<std::unique_ptr<Region>> freed_;
    uint64_t frontier_ = kGlobalBase;
    uint64_t allocated_bytes_[kMostGpus] = {}, heap_bytes_ = 0;
};

inline bool is_device_only(uint64_t address) {
    return address >= kCodeBase && address < kGlobalEnd;
}

}  // namespace sim
