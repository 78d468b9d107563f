// What the host threads that share a launch have touched, and how to undo it. See exec/parallel.h.
#pragma once

#include <algorithm>
#include <mutex>
#include <optional>
#include <vector>

#include "lanes.h"
#include "memory/region.h"

namespace sim {

// Thrown by a block that cannot run out of order.
struct OutOfOrder {};

// The contents of each written region before the threads started.
class Snapshots {
  public:
    void keep(Region& region);
    void restore() const;
    // Accepts the new contents.
    void commit() const;

  private:
    // In most pages of an output all the bytes are equal, and then only one byte is kept.
    struct Snapshot {
        Region* region;
        std::vector<std::optional<std::byte>> only_values;  // One for each page.
        Buffer<std::byte> other_pages;                      // One after another.
    };

    std::mutex mutex_;
    std::vector<Snapshot> kept_;
};

// Sets one bit for each of `size` bytes. It touches up to one word past the last of those bits.
[[gnu::always_inline]] inline void mark_bytes(uint32_t* bits, uint32_t offset, uint32_t size) {
    bits += offset / 32;
    for (uint32_t done = 0; done < size; done += 32, ++bits) {
        const uint64_t ones = ((uint64_t{1} << std::min(size - done, 32u)) - 1) << offset % 32;
        bits[0] |= static_cast<uint32_t>(ones);
        bits[1] |= static_cast<uint32_t>(ones >> 32);
    }
}

// The bytes of global memory that one host thread has touched. An access is added before it is
// made. Adding throws OutOfOrder if the threads cannot share this access.
class Footprint {
  public:
    explicit Footprint(Snapshots& snapshots) : snapshots_(snapshots) {}

    // `size` bytes at each lane's offset. Returns the region's bits for this kind of access, so
    // that later accesses can use `mark_bytes` directly; or null if they need not be recorded.
    uint32_t* add(Region& region, bool writing, const PerLane<uint32_t>& offsets, uint32_t size);
    // Any number of threads may apply atomics to a region, if no other access touches it.
    void add_atomic(Region& region);
    bool collides_with(const Footprint& other) const;

  private:
    struct Touched {
        Region* region;
        Buffer<uint32_t> read, written;  // One bit for each byte, or null.
        bool atomic = false;
    };

    Touched& entry(Region& region, bool atomic);

    Snapshots& snapshots_;
    std::vector<Touched> regions_;
};

}  // namespace sim
