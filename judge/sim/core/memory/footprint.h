// What the host threads that share a launch have touched, and how to undo it. See exec/parallel.h.
#pragma once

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
    explicit Snapshots(SpareBuffers& spares) : spares_(spares) {}
    ~Snapshots();

    void keep(Region& region);
    void restore() const;
    // Accepts the new contents.
    void commit() const;

  private:
    // In most pages of an output all the bytes are equal, and then only one byte is kept.
    struct Snapshot {
        Region* region;
        std::vector<std::optional<std::byte>> only_values;  // One for each page.
        SpareBuffers::node_type other_pages;                // One after another.
    };

    SpareBuffers& spares_;
    std::mutex mutex_;
    std::vector<Snapshot> kept_;
};

// Sets one bit for each of `size` bytes at each of four offsets, in bits that Footprint::add gave.
void mark_ranges(uint32_t* bits, uint32_t size, uint32_t a, uint32_t b, uint32_t c, uint32_t d);

// The bytes of global memory that one host thread has touched. An access is added before it is
// made. Adding throws OutOfOrder if the threads cannot share this access.
class Footprint {
  public:
    explicit Footprint(Snapshots& snapshots) : snapshots_(snapshots) {}

    // `size` bytes at the offset of each of the lanes. Returns the region's bits for this kind of
    // access, so that later accesses can use `mark_ranges` directly; or null if they need not be
    // recorded.
    uint32_t* add(Region& region, bool writing, LaneMask lanes, const PerLane<uint32_t>& offsets,
                  uint32_t size);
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
