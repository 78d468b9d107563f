// What the host threads that share a launch have touched, and how to undo it. See exec/parallel.h.
#pragma once

#include <mutex>
#include <span>
#include <vector>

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
    struct Snapshot {
        Region* region;
        Buffer<std::byte> bytes;  // Null if all the bytes were equal, as in a new allocation.
        std::byte only_value;
    };

    std::mutex mutex_;
    std::vector<Snapshot> kept_;
};

// The bytes of global memory that one host thread has touched. Every access is added before it
// is made. Adding throws OutOfOrder if the threads cannot share this access.
class Footprint {
  public:
    explicit Footprint(Snapshots& snapshots) : snapshots_(snapshots) {}

    // `size` bytes at each of the offsets.
    void add(Region& region, bool writing, std::span<const uint32_t> offsets, uint32_t size) {
        // Reads of the inputs are not recorded. In return, a write to an input is refused.
        if (writing || region.role != Role::in) mark(region, writing, offsets, size);
    }
    // Any number of threads may apply atomics to a region, if no other access touches it.
    void add_atomic(Region& region);
    bool collides_with(const Footprint& other) const;

  private:
    struct Touched {
        Region* region;
        Buffer<uint32_t> read, written;  // One bit for each byte, or null.
        bool atomic = false;
    };

    void mark(Region& region, bool writing, std::span<const uint32_t> offsets, uint32_t size);
    Touched& entry(Region& region, bool atomic);

    Snapshots& snapshots_;
    std::vector<Touched> regions_;
};

}  // namespace sim
