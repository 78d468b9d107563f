// What a region remembers of the accesses made to it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "checks/sparse_cells.h"
#include "memory/access.h"

namespace sim {

// One thread's access.
struct Touch {
    uint32_t warp;  // Its serial number within the call; 0 for no access.
    uint32_t time;  // On its block's clock.
    uint32_t detail;

    static constexpr uint32_t kSilent = 1 << 8;       // A write that changed nothing.
    static constexpr uint32_t kBlockScoped = 1 << 9;  // Atomic only within its block.

    static uint32_t describe(uint32_t site, AccessKind kind) {
        return site << 10 | static_cast<uint32_t>(kind) << 5;
    }
    unsigned lane() const { return detail & 31; }
    AccessKind kind() const { return static_cast<AccessKind>(detail >> 5 & 7); }
    bool silent() const { return (detail & kSilent) != 0; }
    bool block_scoped() const { return (detail & kBlockScoped) != 0; }
    uint32_t site() const { return detail >> 10; }
};

// Two of a cell's reads and atomics, from different warps where possible.
struct Sharers {
    Touch newer, older;
};

// A warp's read of shared memory that is not yet entered in the cells.
struct PendingRead {
    PendingRead() {}  // Leaves it unset: it is about to be filled.

    Touch touch;
    LaneMask lanes;
    uint32_t size;
    uint32_t offsets[kWarpSize];
};

// A copy or fill in a stream.
struct Transfer {
    uint64_t operation, begin, end;
    bool writes;
    std::string api;
};

// The region is cut into cells, as wide as the narrowest access so far.
struct RaceShadow {
    void fit(uint64_t region_size, uint32_t access_size) {
        if (!writers || access_size >> cell_bits == 0) refine(region_size, access_size);
    }
    void refine(uint64_t region_size, uint32_t access_size);

    SparseCells<Touch> writers;  // Each cell's last plain write.
    SparseCells<Sharers> sharers;
    unsigned cell_bits = 0;
    // The stamp of the newest access of each sort in any cell; see `Checker::stamp`.
    uint32_t newest_write = 0, newest_atomic = 0, newest_sharer = 0;
    // Most reads are followed by a barrier before any write. They are then dropped with no check.
    std::vector<PendingRead> pending_reads;
    std::vector<Transfer> transfers;
};

}  // namespace sim
