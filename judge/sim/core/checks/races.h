// Finding conflicting accesses that nothing orders, within a launch and between streams.
#pragma once

#include <span>
#include <vector>

#include "checks/race_shadow.h"
#include "device.h"

namespace sim {

struct Machine;

// The launches of one call, so that a warp's serial number can be traced to its thread.
class RaceLog {
  public:
    struct Entry {
        uint32_t first_serial;
        uint64_t operation;
        const Kernel* kernel;
        Dim3 grid, block;
    };

    // Returns the serial number of the launch's first warp.
    uint32_t add(const Launch& launch);
    bool has_room_for(const Launch& launch) const;
    const Entry& launch_of(uint32_t serial) const;
    // The least serial number in any of the operations, or `otherwise` if that is less.
    uint32_t earliest_of(std::span<const uint64_t> operations, uint32_t otherwise) const;

    // Each pair of sites is reported once for each key; see `report_key`.
    bool was_reported(uint64_t key) const;
    void set_reported(uint64_t key);

    uint64_t pages = 0;  // Added to the records of global memory.

  private:
    std::vector<Entry> launches_;
    uint32_t next_serial_ = 1;
    std::vector<uint64_t> reported_;  // Sorted.
};

// `unchanged` has the lanes of a write that stored the value which was already there.
void check_races(Warp& warp, const Access& access, const Span& span, LaneMask unchanged);
void check_transfer(Machine& machine, Region& region, const Transfer& transfer,
                    const Ordering& ordering);
// Forgets the earlier accesses if their serial numbers or their memory would grow too large.
void make_room_for(Machine& machine, const Launch& launch);
// Forgets every access, as if everything so far had been synchronised.
void forget_accesses(Machine& machine);

}  // namespace sim
